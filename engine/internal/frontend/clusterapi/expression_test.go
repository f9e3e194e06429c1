package clusterapi

import (
	"strings"
	"testing"
	"text/template"

	reference "sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const sampleVariables = `{enabled: true, zero: 0, blank: "", word: "false", none: [], list: [a, b], nested: {b: two, a: one}}`

func sampleScope(t *testing.T) scope {
	t.Helper()
	variables, err := yaml.ParseDocument(source.Plain(sampleVariables))
	if err != nil {
		t.Fatal(err)
	}
	return scope{variables, new(int)}
}

func TestTemplatesGiveWhatGoDoes(t *testing.T) {
	var data map[string]any
	if err := reference.Unmarshal([]byte(sampleVariables), &data); err != nil {
		t.Fatal(err)
	}
	texts := []string{
		"{{ range $k, $v := .nested }}{{ $k }}={{ $v }} {{ end }}", "{{ range $i, $v := .list }}{{ $i }}{{ . }}{{ $.word }}{{ end }}",
		"{{ range .none }}a{{ else }}b{{ end }}", "a\n{{- with .nested }} {{ .a }}{{ end -}}\n b", `{{ $x := index .list 1 }}{{ eq $x "b" }}`, `{{ .word | ne "x" }}`,
	}
	operands := []string{".enabled", ".zero", ".blank", ".word", ".none", ".list", ".nested.a", ".absent"}
	for _, a := range operands {
		for _, b := range operands {
			texts = append(texts, "{{ if and "+a+" (not "+b+") }}1{{ else if or "+a+" "+b+" }}2{{ else }}3{{ end }}")
		}
	}
	for _, text := range texts {
		var want strings.Builder
		if err := template.Must(template.New("").Parse(text)).Execute(&want, data); err != nil {
			t.Fatal(err)
		}
		if got, sure := sampleScope(t).render(source.Plain(text)); !sure || got.String() != want.String() {
			t.Errorf("%s gives %q, want %q", text, got, want.String())
		}
	}
}

func TestTemplatesThatAreNotFollowed(t *testing.T) {
	for _, text := range []string{
		"{{ if hasKey .nested .word }}true{{ end }}", "{{ if }}", `{{ template "x" }}`, `{{ if semverCompare "^1.2 || 2" "1.2.0" }}true{{ end }}`,
		strings.Repeat("{{ range $.list }}", 30) + strings.Repeat("{{ end }}", 30),
	} {
		if got, sure := sampleScope(t).render(source.Plain(text)); sure {
			t.Errorf("%s surely gives %q", text, got)
		}
	}
}
