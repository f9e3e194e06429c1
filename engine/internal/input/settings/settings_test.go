package settings

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/xeipuuv/gojsonschema"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

const everyKey = `kubeVersion: 1.30
exclude: [vendor/]
policies: [./rules/]
varFiles: [vars.yaml]
vars:
  port: 1
profiles: []
rules: {a: off, b: note}
overrides:
  - paths: [prod/]
    kubeVersion: 1.32-1.34
    profiles: [cis]
    rules: {a: on, quiet: "off"}
  - paths: ["*.conf"]
    rules: {b: error}
hints:
  - {paths: [nodes/*/env], installPath: /etc/default/, machine: nodes/*}
  - {paths: [flags], component: kubelet}
`

var mistakes = map[string]string{
	"- a":                                       "f:1:1: expected a map",
	"kubeversion: 1.34":                         `f:1:1: unknown key "kubeversion"; did you mean kubeVersion?`,
	"kubeVersion: 2.1":                          `f:1:14: "2.1" is not a Kubernetes version`,
	"kubeVersion: [1.34]":                       "f:1:14: expected a single value",
	"exclude: vendor":                           "f:1:10: expected a list",
	"rules: {a: warn}":                          `f:1:12: unknown level "warn"; expected one of`,
	"policies: [../rules]":                      "f:1:12: \"../rules\" must be a relative path",
	"varFiles: [/vars]":                         "f:1:12: \"/vars\" must be a relative path",
	"vars: [a]":                                 "f:1:7: expected a map",
	"overrides: [{kubeVersion: 1.34}]":          "f:1:13: an override needs paths",
	"overrides: [{paths: [a], vars: {}}]":       `f:1:26: unknown key "vars"`,
	"hints: [{paths: [a]}]":                     "f:1:9: a hint needs paths, and a component",
	"hints: [{paths: [a], component: kubelt}]":  "f:1:33: unknown component \"kubelt\"; did you mean kubelet?",
	"hints: [{paths: [a], installPath: etc/a}]": "f:1:35: an installPath must start with /",
	"hints: [{paths: [a], component: kubelet, machine: m}]": "f:1:9: a hint with a machine needs an installPath",
}

func parse(content string) (*Settings, error) {
	return Parse(source.NewFile("f", []byte(content)), func(message string, _ source.Span) string { return message })
}

func mustParse(t *testing.T, content string) *Settings {
	t.Helper()
	s, err := parse(content)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestPerPath(t *testing.T) {
	for _, content := range []string{everyKey, "\ufeff" + strings.ReplaceAll(everyKey, "\n", "\r\n")} {
		s := mustParse(t, content)
		if got := fmt.Sprint(s.Version("a.yaml"), s.Version("x/prod/a.yaml"), s.Policies); got != "1.30 1.32-1.34 [rules]" {
			t.Errorf("got %s", got)
		}
		for _, c := range []struct {
			id, profile, file string
			on                bool
			level             rules.Level
		}{
			{"a", "", "f", false, 0}, {"a", "", "prod/f", true, 0},
			{"b", "", "prod/f", true, rules.Note}, {"b", "", "prod/f.conf", true, rules.Error},
			{"c", "cis", "f", false, 0}, {"c", "cis", "prod/f", true, 0}, {"quiet", "cis", "prod/f", false, 0},
		} {
			if on, level := s.Rule(c.id, c.profile, c.file); on != c.on || level != c.level {
				t.Errorf("%v: got %t and %d", c, on, level)
			} else if on && !s.OnAnywhere(c.id, c.profile) {
				t.Errorf("%v: the rule would not run", c)
			}
		}
	}
}

func TestHint(t *testing.T) {
	s := mustParse(t, everyKey)
	for _, want := range []model.Place{
		{Path: "nodes/a/env", Name: "env", Install: "/etc/default/env", Machine: "nodes/a"},
		{Path: "flags", Component: "kubelet"},
		{Path: "other"},
	} {
		if got := s.Hint(model.Place{Path: want.Path}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestVarsKeepTheirPlace(t *testing.T) {
	if got := mustParse(t, everyKey).Vars.Content; got != "\n\n\n\n\n  port: 1\n" {
		t.Errorf("got %q", got)
	}
}

func TestMistakes(t *testing.T) {
	beyondSchema := map[string]string{
		"exclude: [a":              "f:",
		"exclude: ['[']":           "f:1:12: \"[\" is not a valid glob",
		"rules: {}\nrules: {}":     `f:2:1: "rules" is given twice`,
		"rules: {}\n---\nvars: {}": "f:3:1: the settings must be one YAML document",
	}
	for _, cases := range []map[string]string{mistakes, beyondSchema} {
		for content, want := range cases {
			if _, err := parse(content); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", content, err, want)
			}
		}
	}
}

func TestSchemaAgrees(t *testing.T) {
	schema, err := os.ReadFile("../../../../docs/schemas/kubevet.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	samples := []string{everyKey, "", "# nothing\n", "exclude:\nrules:\n", "kubeVersion: v1.34.3-eks.1"}
	for content := range mistakes {
		samples = append(samples, content)
	}
	for _, content := range samples {
		document, err := yaml.YAMLToJSON([]byte(content))
		if err != nil {
			t.Fatal(err)
		}
		verdict, err := gojsonschema.Validate(gojsonschema.NewBytesLoader(schema), gojsonschema.NewBytesLoader(document))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := parse(content); verdict.Valid() != (err == nil) {
			t.Errorf("%s: the parser says %v, and the schema %v", content, err, verdict.Errors())
		}
	}
}

func TestSyntaxErrorsAreMasked(t *testing.T) {
	file := source.NewFile("f", []byte("vars: [\n"))
	mask := func(_ string, at source.Span) string { return "masked for " + at.File.Path }
	_, parseErr := Parse(file, mask)
	for _, err := range []error{parseErr, CheckVars(file, mask)} {
		if err == nil || !strings.HasSuffix(err.Error(), "cannot be read as YAML: masked for f") {
			t.Errorf("the error is %v", err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyKey)
	for content := range mistakes {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		s, err := parse(content)
		if err != nil {
			return
		}
		s.Hint(model.Place{Path: "nodes/a/env"})
		for _, name := range append(s.Policies, s.VarFiles...) {
			if span := name.Span(); !span.IsZero() && span.End > len(span.File.Content) || strings.HasPrefix(name.String(), "../") {
				t.Errorf("%s lies outside the file or the root", name)
			}
		}
	})
}
