package inspect

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/goproc"
)

// Etcd is the name of etcd's binary.
const Etcd = "etcd"

// etcdTypes has the catalog's name for each type of flag that etcd defines itself. Those of Go's own are named after their value.
var etcdTypes = map[string]string{
	"flags.UniqueURLs": "urls", "flags.StringsValue": "strings", "flags.UniqueStringsValue": "strings",
	"flags.SelectiveStringValue": "string", "flags.SelectiveStringsValue": "strings",
	"flags.IgnoredFlag": "ignored", "featuregate.featureGate": "mapStringBool",
}

// readEtcd stops etcd at the first word of its command line, which Go's flag package parses.
func readEtcd(binary string) (Report, error) {
	p, err := goproc.Start(binary, "--no-such-flag")
	if err != nil {
		return Report{}, err
	}
	defer p.Close()
	p.RunTo(p.Func("flag.(*FlagSet).parseOne"))
	set := map[string]goproc.Value{}
	for _, entry := range p.At(p.Type("*flag.FlagSet").Elem(), p.Arg(0)).Field("formal").Entries() {
		set[entry.Key.Text()] = entry.Value.Elem()
	}
	if p.Err() != nil {
		return Report{}, p.Err()
	}
	report := Report{Keys: etcdKeys(p)}
	// The flag --name points at the first field of the configuration.
	keyAt := map[uint64]string{}
	addKeyAddresses(keyAt, "", p.At(p.Type("*embed.Config").Elem(), set["name"].Field("Value").Elem().Elem().Address()))
	for _, name := range slices.Sorted(maps.Keys(set)) {
		value := set[name].Field("Value").Elem().Elem()
		_, goType, _ := strings.Cut(strings.TrimSuffix(value.Type.Name, "Value"), ".")
		flag := Flag{
			Name: name, Type: cmp.Or(etcdTypes[value.Type.Name], goType), Default: set[name].Field("DefValue").Text(), Usage: set[name].Field("Usage").Text(),
			Field: cmp.Or(keyAt[value.Address()], keyNamedLike(name, report.Keys)),
		}
		if valid, ok := value.Lookup("valids"); ok {
			flag.Choices = slices.Sorted(slices.Values(keys(valid)))
		}
		switch flag.Type {
		case "bool", "ignored":
			flag.Bare = "true"
		case "mapStringBool":
			for _, entry := range mapIn(value.Field("known")) {
				report.Gates = append(report.Gates, readGate(entry.Key.Text(), entry.Value))
			}
		}
		report.Flags = append(report.Flags, flag)
	}
	return report, p.Err()
}

// etcdKeys gives the keys of the configuration file. A field without a tag is for programs that embed etcd,
// though the file can reach it by its name in Go.
func etcdKeys(p *goproc.Process) Fields {
	all := Fields{}
	all.addStruct("", p.Type("*embed.configYAML").Elem(), nil)
	if len(p.Funcs("etcdmain.startProxy")) > 0 {
		all.addStruct("", p.Type("*etcdmain.configProxy").Elem(), nil)
	}
	tagged := Fields{}
	for path, kind := range all {
		switch lower := strings.ToLower(path); {
		case path == lower:
			tagged[path] = strings.TrimPrefix(kind, "*")
		case !strings.ContainsAny(path, ".[") && all[lower] == "":
			tagged[path] = "any"
		}
	}
	return tagged
}

// addKeyAddresses notes the key of each tagged field of a struct under the field's address.
func addKeyAddresses(keyAt map[uint64]string, prefix string, v goproc.Value) {
	for _, field := range v.Type.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "" || key == "-" {
			continue
		}
		value := v.Field(field.Name)
		if value.Type.Kind == reflect.Pointer && !value.IsNil() {
			value = value.Elem()
		}
		if value.Type.Kind == reflect.Struct {
			addKeyAddresses(keyAt, prefix+key+".", value)
		} else {
			keyAt[value.Address()] = prefix + key
		}
	}
}

// keyNamedLike finds the key of a flag whose value etcd copies after parsing.
func keyNamedLike(flag string, keys Fields) string {
	section, name := "client-transport-security.", flag
	if rest, ok := strings.CutPrefix(flag, "peer-"); ok {
		section, name = "peer-transport-security.", rest
	}
	_, allowed, _ := strings.Cut(name, "cert-")
	candidates := []string{flag, section + name}
	if strings.HasPrefix(allowed, "allowed-") {
		candidates = append(candidates, section+allowed)
	}
	if rest, ok := strings.CutPrefix(flag, "discovery-"); ok {
		candidates = append(candidates, "discovery-config.client."+rest)
	}
	for _, key := range candidates {
		if keys[key] != "" {
			return key
		}
	}
	return ""
}
