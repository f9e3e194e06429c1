package catalog

import (
	"bytes"
	"io/fs"
	"regexp"
	"slices"
	"testing"

	"github.com/kubevet/kubevet/policies"
)

// A rule that misspells a flag or a gate compiles, and never fires on it. So these tests find the
// names in the text of the built-in rules and libraries, descriptions and triggers included.

// A mention is a way to write a name. In each match of the pattern in the files, the template gives
// the names, parted by spaces.
type mention struct{ files, pattern, template string }

const everyRule = "*/*.[rc]e[gl]*" // .rego and .cel.yaml

var flagMentions = []mention{
	{everyRule, `(?:^|[^\w-])--([a-z](?:[\w*-]|\{\w+\})*)`, "$1"},
	{everyRule, `input\.flags(?:\.\??|\[\??\$?["']|, ")((?:[\w-]|\{\w+\})+)`, "$1"},
	{everyRule, `\b(?:arg|flag)\.name == "(.+?)"`, "$1"},
	// Lists in which nothing marks a name as a flag.
	{"control-plane/flag-out-of-range.rego", `(?m)^\t"(.+)": \{"min"`, "$1"},
	{"control-plane/invalid-leader-election.rego", `(?m)^\t"[a-z]+[A-Z]\w+": "([a-z-]+)",$`, "leader-elect-$1"},
	{"control-plane/invalid-logging-flags.rego", `(?m)^\t"(.+)": \{`, "$1"},
	{"control-plane/invalid-serving-flags.rego", `"([a-z]+-(?:headers|names)[a-z-]*)"`, "requestheader-$1"},
	{"kube-apiserver/invalid-audit-flags.rego", `"((?:batch|truncate)-[a-z-]+)"`, "audit-log-$1 audit-webhook-$1"},
	{"kubeadm/kubeadm-lost-default.rego", `\["([a-z-]+)", "`, "$1"},
	{"kubeadm/kubeadm-mixed-flag.rego", `(?m)^\t"([a-z-]+)": "`, "$1"},
	{"kubeadm/kubeadm-subnet.rego", `manager\["(.+?)"\]`, "$1"},
	{"kubelet/runtime-endpoint-scheme.rego", `"([a-z][a-z-]+-endpoint)"`, "$1"},
}

var gateMentions = []mention{
	{everyRule, `\bgates(?:\.\??|\[\??["']|, ")([A-Z]\w+)`, "$1"},
	{everyRule, `\bneeds_gate\(.*, "(\w+)"\)`, "$1"},
	{everyRule, `\bgates? (?::= "|contains "|\x60)?([A-Z]\w+)`, "$1"},
	// Lists in which nothing marks a name as a gate.
	{"documents/invalid-kms-provider.rego", `"(KMSv\d)"`, "$1"},
	{"kube-scheduler/invalid-scheduler-plugin-args.rego", `some gate in \["(\w+)", "(\w+)"\]`, "$1 $2"},
	{"kubelet/manager-policy-options.rego", `Options": "(\w+)"`, "${1}PolicyAlphaOptions ${1}PolicyBetaOptions"},
}

// otherFlags are written like flags in rules, and are none that the catalog could have.
var otherFlags = []string{
	// The flags of k3s are not measured.
	"disable", "with-node-id",
	// Options of k0s.
	"kubelet-extra-args", "profile",
	// The starts of names, which the rules complete.
	"audit-log", "audit-webhook", "authorization-webhook",
	// An example, and a flag of kubevet's own.
	"flag", "unsafe-fixes",
}

// mentioned maps each name to a file that has it. Every mention must occur, so that no list escapes
// the tests by changing its form.
func mentioned(t *testing.T, mentions []mention) map[string]string {
	t.Helper()
	found := map[string]string{}
	for _, m := range mentions {
		pattern, occurs := regexp.MustCompile(m.pattern), false
		files, _ := fs.Glob(policies.FS, m.files)
		for _, file := range files {
			text, err := fs.ReadFile(policies.FS, file)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range pattern.FindAllSubmatchIndex(text, -1) {
				for name := range bytes.FieldsSeq(pattern.Expand(nil, []byte(m.template), text, match)) {
					found[string(name)], occurs = file, true
				}
			}
		}
		expect(t, m.pattern+" occurs in "+m.files, occurs, true)
	}
	return found
}

// openPart is what a trigger leaves open in a name, what a rule fills in, or the end of a prefix.
var openPart = regexp.MustCompile(`\*|\{\w+\}|-$`)

func TestRulesNameRealFlags(t *testing.T) {
	known := FlagNames(Etcd)
	for _, c := range flagged {
		known = slices.Concat(known, FlagNames(c), WindowsFlags(c, Newest()))
	}
	for r := range kubeadmTable("flags").all {
		known = append(known, decodeCommandFlag(r).Name)
	}
	found := mentioned(t, flagMentions)
	for _, name := range otherFlags {
		expect(t, "--"+name+" needs its exception", found[name] != "" && !slices.Contains(known, name), true)
		delete(found, name)
	}
	for name, file := range found {
		if !slices.ContainsFunc(known, regexp.MustCompile("^"+openPart.ReplaceAllString(name, ".*")+"$").MatchString) {
			t.Errorf("policies/%s names the flag --%s, which no component ever had", file, name)
		}
	}
}

func TestRulesNameRealGates(t *testing.T) {
	var known []string
	for _, d := range Components() {
		if d.MeasuredGates {
			known = append(known, GateNames(d.Name)...)
		}
	}
	for name, file := range mentioned(t, gateMentions) {
		if !slices.Contains(known, name) {
			t.Errorf("policies/%s names the gate %s, which no component ever had", file, name)
		}
	}
}
