package rules_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/rules"
)

// regoRule puts the body on line 7.
func regoRule(body string) string {
	return "# METADATA\n# title: T\n# custom:\n#   level: error\npackage rules.r\n\n" + body + "\n"
}

// celRule puts the keys on line 3.
func celRule(keys string) string { return "title: T\nlevel: error\n" + keys + "\n" }

func celWhen(when string) string { return celRule("when: " + when + "\nmessage: M\nblame: [--v]") }

func folder(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func load(tb testing.TB, name, text string) *rules.Rule {
	tb.Helper()
	set, err := rules.Load(nil, rules.Source{Name: "ours", FS: folder(map[string]string{name: text})})
	if err != nil {
		tb.Fatal(err)
	}
	return set.All()[0]
}

func withFlags(flags map[string]any) *rules.Input {
	return rules.NewInput(map[string]any{"flags": flags})
}

func ExampleLoad() {
	set, err := rules.Load(nil, rules.Source{Name: "ours", FS: fstest.MapFS{"chatty.cel.yaml": {Data: []byte(`
title: The log is too verbose
level: note
when: input.flags.v > 4
message: "--v is {{ input.flags.v }}."
blame: [--v]`)}}})
	if err != nil {
		panic(err)
	}
	input := rules.NewInput(map[string]any{"flags": map[string]any{"v": int64(9)}})
	results, _ := set.Get("chatty").Evaluate(context.Background(), input)
	fmt.Println(results[0].Level, results[0].Message, results[0].Blame[0].Path)
	// Output: note --v is 9. [flags v]
}

func TestBothLanguagesGiveTheSameResults(t *testing.T) {
	want := []rules.Result{{
		Message: "b is 2.", Level: rules.Error,
		Blame: []rules.Setting{{Name: "--list.1", Path: []string{"flags", "list", "1"}}},
		Fix: &rules.Fix{Safe: true, Edits: []rules.Edit{
			{Op: rules.OpSet, Setting: rules.Setting{Name: "config.n", Path: []string{"config", "n"}}, Value: int64(3)},
		}},
	}}
	for name, text := range map[string]string{
		"r.cel.yaml": celRule(`let: {n: input.flags.n}
when: kube.duration(input.flags.wait) > 60 && input.flags.list[1] != "a"
message: "{{ input.flags.list[1] }} is {{ n }}."
blame: [[--list, 1]]
fix: {safe: true, edits: [{op: set, setting: config.n, value: "{{ n + 1 }}"}]}`),
		"r.rego": regoRule(`findings contains {"message": $"{item} is {input.flags.n}.", "blame": [["--list", 1]], "fix": fix} if {
	kube.duration(input.flags.wait) > 60
	item := input.flags.list[1]
	is_string(item)
	fix := {"safe": true, "edits": [{"op": "set", "setting": "config.n", "value": object.get(input.flags, "n", 0) + 1}]}
}`),
	} {
		// Editors on Windows save both of these.
		rule := load(t, name, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
		got, err := rule.Evaluate(t.Context(), withFlags(map[string]any{"wait": "2m", "n": int64(2), "list": []any{"a", "b"}}))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, %v", name, got, err)
		}
		for _, unknown := range []map[string]any{
			{"n": int64(2), "list": []any{"a", "b"}},
			{"wait": "2m", "list": []any{"a", "b"}},
			{"wait": "soon", "n": int64(2), "list": []any{"a", "b"}},
			{"wait": "2m", "n": int64(2), "list": []any{"a", nil}},
			{"wait": "2m", "n": int64(2), "list": []any{"a"}},
		} {
			if got, err := rule.Evaluate(t.Context(), withFlags(unknown)); got != nil || err != nil {
				t.Errorf("%s gives %+v, %v on %v", name, got, err, unknown)
			}
		}
	}
}

func TestMistakesNameTheFileAndLine(t *testing.T) {
	fire := `findings contains {"message": "M", "blame": []} if `
	importer := regoRule("import data.lib.shared\n" + fire + "shared.on")
	for want, files := range map[string]map[string]string{
		"ours holds no rule":                          {"README.md": ""},
		"ours/a b.rego: a rule's id":                  {"a b.rego": ""},
		"ours/r.rego: the id r is taken":              {"r.cel.yaml": celWhen("true"), "r.rego": regoRule(fire + "true")},
		"ours/r.rego:1: a rule starts with":           {"r.rego": "package r"},
		`ours/r.rego:4: unknown level "eror"; did`:    {"r.rego": strings.Replace(regoRule(""), "error", "eror", 1)},
		"ours/r.rego:5: the module has no `findings":  {"r.rego": regoRule("deny contains 1")},
		"ours/r.rego:7: unexpected":                   {"r.rego": regoRule(fire + "== 1")},
		"ours/r.rego:7: var x is unsafe":              {"r.rego": regoRule(fire + "x > 1")},
		"ours/r.rego:7: undefined function kube.nope": {"r.rego": regoRule(fire + "kube.nope(1)")},
		"ours/r.rego:7: http.send is not available":   {"r.rego": regoRule(fire + "http.send({})")},
		"ours/r.rego:7: time.now_ns is not available": {"r.rego": regoRule(fire + "time.now_ns()")},
		"ours/r.rego:7: opa.runtime is not available": {"r.rego": regoRule(fire + "opa.runtime()")},
		`ours/r.rego:7: the input has no key "flag"`:  {"r.rego": regoRule(fire + "input.flag.v")},
		"ours/r.rego:7: a rule can import only":       {"r.rego": regoRule("import data.other\n" + fire + "other")},
		"ours/r.rego:7: ours: open lib/shared.rego":   {"r.rego": importer},
		"ours/lib/shared.rego:1: the package":         {"r.rego": importer, "lib/shared.rego": "package other"},
		"ours/lib/shared.rego:2: var x is unsafe":     {"r.rego": importer, "lib/shared.rego": "package lib.shared\non if x"},

		"ours/r.cel.yaml:1: the rule needs a when":          {"r.cel.yaml": celRule("")},
		`ours/r.cel.yaml:3: unknown key "trigers"; did you`: {"r.cel.yaml": celRule("trigers: [--v]")},
		`ours/r.cel.yaml:3: unknown component "kublet"`:     {"r.cel.yaml": celRule("components: [kublet]")},
		`ours/r.cel.yaml:3: trigger "maxPods" names no`:     {"r.cel.yaml": celRule("triggers: [maxPods]")},
		"ours/r.cel.yaml:3: expected a minor":               {"r.cel.yaml": celRule("since: 1.30")},
		"ours/r.cel.yaml:3: Syntax error":                   {"r.cel.yaml": celWhen("1 +")},
		"ours/r.cel.yaml:3: the expression gives int":       {"r.cel.yaml": celWhen("1 + 1")},
		"ours/r.cel.yaml:5: undeclared reference to 'x'":    {"r.cel.yaml": celWhen("|\n  true &&\n  x")},
		`ours/r.cel.yaml:5: the input has no key "confg"`:   {"r.cel.yaml": celWhen("|\n  true &&\n  input.confg.a")},
		"ours/r.cel.yaml:4: {{ has no closing":              {"r.cel.yaml": celRule("when: true\nmessage: a {{ b\nblame: []")},
		"ours/r.cel.yaml:5: blame is a list":                {"r.cel.yaml": celRule("when: true\nmessage: M\nblame: --v")},
	} {
		if _, err := rules.Load(nil, rules.Source{Name: "ours", FS: folder(files)}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestMalformedFindingsAreFailures(t *testing.T) {
	for finding, want := range map[string]string{
		`"text"`:                                 "must be an object",
		`{"blame": []}`:                          "needs a message",
		`{"message": "M"}`:                       "needs a blame",
		`{"msg": "M", "blame": []}`:              `the key "msg"`,
		`{"message": "M", "blame": ["maxPods"]}`: "maxPods is not a setting",
		`{"message": "M", "blame": [], "level": "fatal"}`:  `level "fatal"`,
		`{"message": "M", "blame": [], "fix": {}}`:         "needs edits",
		`{"message": "M", "blame": [["config.a", false]]}`: "neither a key nor an index",
	} {
		_, err := load(t, "r.rego", regoRule("findings contains "+finding)).Evaluate(t.Context(), withFlags(nil))
		if err == nil || !strings.HasPrefix(err.Error(), "rule r: ours/r.rego") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", finding, err, want)
		}
	}
}

func TestRouting(t *testing.T) {
	set, err := rules.Load(folder(map[string]string{
		"a/all.cel.yaml":   celRule(""),
		"a/old.cel.yaml":   celRule("until: 23"),
		"b/proxy.cel.yaml": celRule("since: 23\ncomponents:\n  - kube-proxy"),
		"b/r_test.rego":    "",
	}))
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		component string
		minor     int
		want      string
	}{{"kubelet", 23, "all old "}, {"kube-proxy", 22, "all old "}, {"kube-proxy", 23, "all old proxy "}, {"kube-proxy", 24, "all proxy "}} {
		var got strings.Builder
		for _, rule := range set.For(test.component, test.minor) {
			got.WriteString(rule.ID + " ")
		}
		if got.String() != test.want {
			t.Errorf("%s on %d gets %q, want %q", test.component, test.minor, got.String(), test.want)
		}
	}
}

func TestFailuresSurface(t *testing.T) {
	const fire = `findings contains {"message": "M", "blame": []} if `
	input := withFlags(map[string]any{"cpus": "0-99999999", "cel": strings.Repeat("1<2||", 3000) + "true"})
	for want, rule := range map[string][2]string{
		"r.rego:7: regex.match: error parsing regexp": {"r.rego", regoRule(fire + `regex.match("(", input.flags.cpus)`)},
		"r.rego:7: kube.cpuset lists no CPU above":    {"r.rego", regoRule(fire + "count(kube.cpuset(input.flags.cpus)) > 4")},
		"r.cel.yaml:3: kube.cpuset lists no CPU":      {"r.cel.yaml", celWhen("size(kube.cpuset(input.flags.cpus)) > 4")},
		"r.rego:7: a CEL expression has 6000":         {"r.rego", regoRule(fire + `kube.cel_problem(input.flags.cel, "user", "bool") != ""`)},
	} {
		if _, err := load(t, rule[0], rule[1]).Evaluate(t.Context(), input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRunawayRulesAreStopped(t *testing.T) {
	rules.LowerLimits(t)
	const fire = `findings contains {"message": "M", "blame": []} if `
	for name, text := range map[string]string{
		"time.rego":       regoRule(fire + "{ l := numbers.range(1, 1000); l[_] + l[_] + l[_] + l[_] == 0 }"),
		"memory.rego":     regoRule(fire + "count(numbers.range(1, 10000000000)) == 0"),
		"hidden.cel.yaml": celWhen("'input.flags.absent || [lists.range(1000)].all(l, l.all(a, l.all(b, l.all(c, l.all(d, a + b + c + d >= 0)))))'"),
		"time.cel.yaml":   celWhen("'[lists.range(1000)].all(l, l.all(a, l.all(b, l.all(c, l.all(d, a + b + c + d >= 0)))))'"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rule := load(t, name, text)
			for range 2 {
				if _, err := rule.Evaluate(t.Context(), withFlags(nil)); !errors.Is(err, rules.ErrRunaway) || !strings.Contains(err.Error(), "rule "+rule.ID) {
					t.Errorf("got %v", err)
				}
			}
		})
	}
}
