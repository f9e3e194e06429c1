package measure

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// Values that each type of flag takes, and values that it refuses.
var (
	takenValues   = map[string]string{"bool": "false", "duration": "7s", "urls": "http://127.0.0.1:7", "mapStringBool": "AllAlpha=false", "string": "x y", "strings": "x y"}
	refusedValues = map[string]string{"bool": "7", "duration": "7", "urls": "7", "mapStringBool": "7", "int": "7s", "int64": "7s", "uint": "-7", "uint64": "-7", "uint32": "4294967296"}
)

// Values that each type of key takes, and values that it refuses.
var (
	takenNodes   = map[string]string{"bool": "false", "string": `""`, "list": "[]", "object": "{}", "map": "{}"}
	refusedNodes = map[string]string{"bool": `"true"`, "string": "[]", "list": "x", "object": "x", "map": "x", "int64": "7s", "uint64": "-7", "uint32": "4294967296"}
)

type etcdVerifier struct {
	runner
	Verdict
}

// VerifyEtcd checks the tables of one minor against its binary, from the outside.
func VerifyEtcd(ctx context.Context, box sandbox.Sandbox, catalog tables.Catalog, minor int) (Verdict, error) {
	v := etcdVerifier{runner: runner{ctx: ctx, box: box}}
	flags := catalog[minor].Table(etcdFlags)
	for _, name := range namesIn(catalog, etcdFlags) {
		if row, exists := flags[name]; exists {
			v.flag(name, tables.Attributes(row).Parts())
		} else {
			v.expect(strings.Contains(v.parse("--"+name+"=1"), "not defined: -"+name), "--%s is refused", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.etcdHelp())) {
		// The help is written by hand, and names some flags that do not exist.
		_, listed := flags[name]
		v.expect(listed || strings.Contains(v.parse("--"+name+"=1"), "not defined: -"+name), "--%s is in the table", name)
	}
	gates := catalog[minor].Table(etcdGates)
	for _, name := range namesIn(catalog, etcdGates) {
		row, exists := gates[name]
		_, locked := tables.Attributes(row).Parts()["locked"]
		takesBoth := v.parse("--feature-gates="+name+"=true")+v.parse("--feature-gates="+name+"=false") == ""
		v.expect(takesBoth == (exists && !locked), "the gate %s takes both values only if it exists and is not locked", name)
	}
	keys := catalog[minor].Table(etcdKeys)
	for _, key := range namesIn(catalog, etcdKeys) {
		v.key(key, keys[key])
	}
	return v.Verdict, v.err
}

// namesIn lists the keys that a table has on any minor.
func namesIn(catalog tables.Catalog, table string) []string {
	names := map[string]string{}
	for _, facts := range catalog {
		maps.Copy(names, facts.Table(table))
	}
	return slices.Sorted(maps.Keys(names))
}

func (v *etcdVerifier) expect(holds bool, format string, args ...any) {
	if v.Checked++; !holds {
		v.Wrong = append(v.Wrong, "expected that "+fmt.Sprintf(format, args...))
	}
}

// parse returns what etcd says if it refuses to parse some arguments, and "" if it takes them.
func (v *etcdVerifier) parse(args ...string) string {
	if result := v.run(inspect.Etcd, "", append(args, "--version")...); result.Failed {
		return result.Stderr + result.Stdout
	}
	return ""
}

func (v *etcdVerifier) flag(name string, row map[string]string) {
	taken, refused := []string{"7"}, refusedValues[row["type"]]
	if value, ok := takenValues[row["type"]]; ok {
		taken = []string{value}
	}
	if row["allowed"] != "" {
		taken, refused = strings.Split(row["allowed"], ","), "x"
	}
	var args []string
	for _, value := range taken {
		args = append(args, "--"+name+"="+value, "-"+name+"="+value)
	}
	if row["bare"] != "" {
		args = append(args, "--"+name)
	}
	v.expect(v.parse(args...) == "", "etcd takes %s", strings.Join(args, " "))
	if refused == "" {
		return
	}
	v.expect(strings.Contains(v.parse("--"+name+"="+refused), "invalid"), "--%s refuses %s", name, refused)
	if name != "version" {
		variable := "ETCD_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		result := v.command(sandbox.Command{Path: "/usr/bin/env", Args: []string{variable + "=" + refused, path.Join(sandbox.Binaries, inspect.Etcd)}})
		v.expect(strings.Contains(result.Stderr+result.Stdout, "for "+variable), "%s refuses %s", variable, refused)
	}
}

// key checks a key of the configuration file. One that the minor lacks takes anything.
func (v *etcdVerifier) key(key, row string) {
	kind := tables.Attributes(row).Parts()["type"]
	switch {
	case row == "" && !strings.ContainsAny(key, ".["):
		v.expect(v.decodes(key, "[]") && v.decodes(key, "{}"), "the key %s is ignored", key)
	case refusedNodes[kind] != "":
		taken, ok := takenNodes[kind]
		if !ok {
			taken = "7"
		}
		v.expect(v.decodes(key, taken), "the key %s takes %s", key, taken)
		v.expect(!v.decodes(key, refusedNodes[kind]), "the key %s refuses %s", key, refusedNodes[kind])
	}
}
