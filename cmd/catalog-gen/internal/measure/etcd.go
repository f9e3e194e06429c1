package measure

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// The tables of etcd.
const (
	etcdFlags = "flags"
	etcdGates = "gates"
	etcdKeys  = "keys"
)

// Etcd measures the binary of one minor of etcd 3.
func Etcd(ctx context.Context, box sandbox.Sandbox, minor int) (tables.Facts, error) {
	m := measurement{runner: runner{ctx: ctx, box: box, minor: minor}, facts: tables.Facts{}}
	output := m.run(inspect.Etcd, "", "--version").Stdout
	release := regexp.MustCompile(fmt.Sprintf(`\b3\.%d\.\d+`, minor)).FindString(output)
	if release == "" {
		m.fail(fmt.Errorf("its version is %q", strings.TrimSpace(output)))
	}
	m.facts.SetRelease(release)
	report, help := m.inspect(inspect.Etcd), m.etcdHelp()
	flagOf := map[string]string{}
	for _, flag := range report.Flags {
		flagOf[flag.Field] = flag.Name
		m.set(etcdFlags, flag.Name, string(etcdFlag(flag, help[flag.Name], report.Flags)))
	}
	for _, gate := range report.Gates {
		m.set(etcdGates, gate.Name, string(tables.Attributes("").With("stage", gate.Stage).Mark("on", gate.Default).Mark("locked", gate.Locked)))
	}
	for path, kind := range report.Keys {
		// YAML is converted to the type of some strings, and not to that of others.
		converts := kind == "string" && m.decodes(path, "1")
		m.set(etcdKeys, path, string(tables.Attributes("").With("type", kind).With("flag", flagOf[path]).Mark("converts", converts)))
	}
	return m.facts, m.err
}

var (
	// helpEntry matches a flag in the help, with the lines that are indented below it.
	helpEntry = regexp.MustCompile(`(?m)^ {2}(?:etcd )?--([\w.-]+).*((?:\n(?: {3}|\t).*)*)`)
	// deprecation matches the help's words for a flag that is deprecated already.
	deprecation = regexp.MustCompile(`(?:^|[.\]] |\s\s)Deprecated\b`)
	// successor matches what to use instead: a gate, or another flag.
	successor = regexp.MustCompile(`[Uu]se '?(?:--)?(?:feature-gates=(\w+)|([a-z-]+))`)
)

// etcdHelp gives what the help says of each flag that it lists.
func (r *runner) etcdHelp() map[string]string {
	result, help := r.run(inspect.Etcd, "", "--help"), map[string]string{}
	for _, entry := range helpEntry.FindAllStringSubmatch(result.Stderr+result.Stdout, -1) {
		help[entry[1]] += entry[2] + "\n"
	}
	return help
}

func etcdFlag(flag inspect.Flag, help string, all []inspect.Flag) tables.Attributes {
	words := flag.Usage + "  " + help
	deprecated := deprecation.MatchString(words)
	attributes := tables.Attributes("").With("type", flag.Type).With("default", flag.Default).With("bare", flag.Bare).
		WithList("allowed", flag.Choices).Mark("deprecated", deprecated).Mark("hidden", help == "")
	if !strings.Contains(strings.ToLower(words), "deprecated") {
		return attributes
	}
	for _, match := range successor.FindAllStringSubmatch(words, -1) {
		if match[1] != "" || slices.ContainsFunc(all, func(other inspect.Flag) bool { return other.Name == match[2] }) {
			return attributes.With("gate", match[1]).With("replacement", match[2])
		}
	}
	return attributes
}

// decodes reports whether etcd decodes a file that gives a value to the key at a path.
func (r *runner) decodes(path, value string) bool {
	result := r.run(inspect.Etcd, etcdFile(path, value), "--config-file="+sandbox.Input)
	return !strings.Contains(result.Stderr+result.Stdout, "cannot unmarshal")
}

// etcdFile gives a configuration with a value at a path, and another fault with which etcd does not start.
func etcdFile(path, value string) string {
	keys := strings.Split(path, ".")
	for i, step := range slices.Backward(keys) {
		key, isList := strings.CutSuffix(step, "[]")
		if isList {
			value = "[" + value + "]"
		}
		if value = key + ": " + value; i > 0 {
			value = "{" + value + "}"
		}
	}
	if path == "data-dir" {
		return "election-timeout: 60000\n" + value + "\n"
	}
	// Some keys are decoded after the others have been validated, but before the folder is opened.
	return "data-dir: /dev/null\n" + value + "\n"
}
