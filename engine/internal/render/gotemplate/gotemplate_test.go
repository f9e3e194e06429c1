package gotemplate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	texttemplate "text/template"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	ownyaml "github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

const values = `
name: kubelet
empty: ""
ready: true
paused: false
port: 10250
big: 1000000
half: 0.5
list: [b, a, c]
none: []
args: {v: "2", max-pods: "50"}
nested: {inner: {key: value}, items: [{id: 1}, {id: 2}]}
`

// explore renders a text. The dot has the values, and its other members are unknown.
func explore(tb testing.TB, text string) template.Rendering {
	tb.Helper()
	file, fault := gotemplate.Parse(source.NewFile("t.tmpl", []byte(text)).Text())
	if fault != nil {
		return template.Rendering{Unchecked: []source.Error{*fault}}
	}
	node, fault := ownyaml.ParseDocument(source.NewFile("values.yaml", []byte(values)).Text())
	if fault != nil {
		tb.Fatal(fault)
	}
	return eval.Explore(34, []eval.Job{{Span: template.Whole("t.tmpl"), Language: gotemplate.Language(), Do: func(r *eval.Run) {
		dot := gotemplate.Partial(gotemplate.Data(r, node, gotemplate.Floats, nil))
		r.Emit(template.Output{ID: "t", Name: "t", Text: new(gotemplate.Engine).Render(r, file.Template, file, dot)})
	}}})
}

func baseline(tb testing.TB, text string) source.Text {
	tb.Helper()
	rendering := explore(tb, text)
	if len(rendering.Baseline) != 1 || len(rendering.Unchecked) > 0 {
		tb.Fatalf("%s gives %q", text, templatetest.Describe(rendering))
	}
	return rendering.Baseline[0].Text
}

var ownLanguage = []string{
	`a {{- " b " -}} c {{/* d */}} e`,
	`{{ .name }} {{ .port }} {{ .big }} {{ .half }} {{ .ready }} {{ .list }} {{ .args }} {{ .nested }}`,
	`{{ 1 }} {{ 1.0 }} {{ 1e3 }} {{ 0x1E }} {{ 'a' }} {{ -7 }} {{ "a\tb" }} {{ ` + "`a\\n`" + ` }}`,
	`{{ if .paused }}a{{ else if .empty }}b{{ else if .list }}c{{ else }}d{{ end }}`,
	`{{ with .none }}a{{ else with .nested.inner }}{{ .key }}{{ $.name }}{{ end }}`,
	`{{ range .list }}{{ . }}{{ end }} {{ range $k, $v := .args }}--{{ $k }}={{ $v }} {{ end }}{{ range $v := .args }}{{ $v }}{{ end }}`,
	`{{ range .none }}a{{ else }}b{{ end }} {{ range 3 }}{{ . }}{{ end }}`,
	`{{ range $i, $v := .list }}{{ if eq $i 0 }}{{ continue }}{{ end }}{{ $v }}{{ if eq $v "a" }}{{ break }}{{ end }}{{ end }}!`,
	`{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ $x := 3 }}{{ $x }}{{ end }}{{ $x }}{{ range .list }}{{ $x = . }}{{ end }}{{ $x }}`,
	`{{ if $x := .name }}{{ $x }}{{ end }}{{ with $y := .nested }}{{ $y.inner.key }}{{ end }}`,
	`{{ and .name .port }} {{ and .empty .port }} {{ or .empty .paused .name }} {{ not .none }} {{ .ready | and .name }}`,
	`{{ eq .name "a" "kubelet" }} {{ ne 1 2 }} {{ lt .half 1.5 }} {{ ge "b" "a" }} {{ le 2 1 }} {{ gt 2 1 }}`,
	`{{ len .list }} {{ len "né" }} {{ index .list 1 }} {{ index .nested "items" 1 "id" }} {{ slice .name 1 3 }} {{ slice .list 1 }}`,
	`{{ (index .nested.items 0).id }} {{ (.nested).inner.key }} {{ .name | printf "%s-%s" "a" | len }}`,
	`{{ print 1 2 "a" 3 .name nil }} {{ println "a" 1 }}{{ printf "%5s|%-4d|%q|%v|%.2f|%t|%x|%%|%d|%s" "a" 3 .name .list .half .ready 255 .port .port }}`,
	`{{ define "a" }}<{{ . }}{{ $ }}>{{ end }}{{ template "a" .name }}{{ block "b" .list }}{{ len . }}{{ end }}`,
	"a\r\n{{- if .ready }}\r\nb\r\n{{- end }}\r\n",
}

func TestTextIsThatOfGo(t *testing.T) {
	var dot map[string]any
	if err := yaml.Unmarshal([]byte(values), &dot); err != nil {
		t.Fatal(err)
	}
	for _, text := range ownLanguage {
		var want strings.Builder
		if err := texttemplate.Must(texttemplate.New("").Parse(text)).Execute(&want, dot); err != nil {
			t.Fatal(err)
		}
		if got := baseline(t, text).String(); got != want.String() {
			t.Errorf("%s\n got %q\nwant %q", text, got, want.String())
		}
	}
}

var withFunctions = map[string]string{
	`{{ .args | toYaml | nindent 2 }}`:                                                      "\n  max-pods: \"50\"\n  v: \"2\"",
	`{{ toYaml .nested }} {{ toYaml .big }}`:                                                "inner:\n  key: value\nitems:\n- id: 1\n- id: 2 1000000",
	`{{ toJson .nested }} {{ (fromYaml "a: [1, b]").a }}`:                                   `{"inner":{"key":"value"},"items":[{"id":1},{"id":2}]} [1 b]`,
	`{{ .empty | default "a" }} {{ coalesce .none .paused 3 }} {{ ternary 1 2 .paused }}`:   "a 3 2",
	`{{ merge (dict "v" "" "a" 1) .args }} {{ mergeOverwrite (dict "v" 1) .args }}`:         "map[a:1 max-pods:50 v:2] map[max-pods:50 v:2]",
	`{{ $d := dict }}{{ $_ := set $d "a" 1 }}{{ hasKey $d "a" }} {{ dig "x" "y" 5 $d }}`:    "true 5",
	`{{ .list | sortAlpha | join "," }} {{ without .list "a" }} {{ has "c" .list }}`:        "a,b,c [b c] true",
	`{{ tpl "{{ .inner.key | upper }}" .nested | quote }} {{ "a" | b64enc | b64dec }}`:      `"VALUE" a`,
	`{{ semverCompare ">=1.30-0 <1.35" "v1.34.1" }} {{ semverCompare "~1.2" "1.2.3-a" }}`:   "true false",
	`{{ int .big }} {{ add .port 1 }} {{ regexReplaceAll "(k)u" .name "${1}o" | title }}`:   "1000000 10251 Kobelet",
	`{{ .other | quote }} {{ .other | default "a" }} {{ printf "%s:%d" .other .number }}`:   `"${.other}" ${.other} ${.other}:${.number}`,
	`{{ .kubernetesVersion | trimPrefix "v" | semverCompare "<1.30" }} {{ now | ownTool }}`: "false ${ownTool_now}",
}

func TestFunctions(t *testing.T) {
	for text, want := range withFunctions {
		if got := source.Display(baseline(t, text).String()); got != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestBranches(t *testing.T) {
	for text, want := range map[string][]string{
		`{{ if .paused }}a{{ end }}`:                                  {"t: ", "when .paused is true: t: a"},
		`{{ if eq .name "etcd" }}a{{ else }}b{{ end }}`:               {"t: b", "when .name == 'etcd': t: a"},
		`{{ with .nested.missing }}a{{ end }}`:                        {"t: ", "when .nested.missing is set: t: a"},
		`{{ if semverCompare "<1.24" .kubernetesVersion }}a{{ end }}`: {"t: "},
		`{{ if not .other }}{{ fail "no" }}{{ end }}a`:                {"t: a"},
		`{{ if .paused }}{{ fail "no" }}b{{ end }}a`:                  {"t: a"},
	} {
		t.Run(text, func(t *testing.T) { templatetest.Expect(t, explore(t, text), want...) })
	}
}

func TestPlaces(t *testing.T) {
	for _, test := range []struct{ text, word, want string }{
		{"a\n{{- /* b */ -}}\n --flag", "--flag", "t.tmpl:3 --flag"},
		{`{{ printf "--flag=%s" .name | quote }}`, "--flag", "t.tmpl:1 --flag"},
		{`{{ printf "--flag=%s" .name | quote }}`, "kubelet", "values.yaml:2 kubelet"},
		{`{{ range $k, $v := .args }}--{{ $k }}{{ end }}`, "--max-pods", "values.yaml:11 max-pods"},
		{`{{ .args | toYaml | fromYaml | toJson | b64enc | b64dec | indent 2 }}`, "max-pods", "values.yaml:11 max-pods"},
		{"{{ define \"a\" }}\nflag{{ end }}{{ include \"a\" . | trim }}", "flag", "t.tmpl:2 flag"},
		{`{{ tpl "{{ \"a\" }}" . }}{{ .nested.inner.missing | default "flag" }}`, "flag", "t.tmpl:1 flag"},
	} {
		text := baseline(t, test.text)
		at := strings.Index(text.String(), test.word)
		span := text.Slice(at, at+len(test.word)).Span()
		line, _ := span.File.Position(span.Start)
		if got := fmt.Sprintf("%s:%d %s", span.File.Path, line, span); got != test.want {
			t.Errorf("%s: %s is at %s, want %s", test.text, test.word, got, test.want)
		}
	}
}

func TestUnreadable(t *testing.T) {
	for text, want := range map[string]string{
		"a\n{{ if .a }}\n{{ range .b }}{{ end }}\nb\n": "refused t.tmpl:2",
		"a\n\n{{ end }}":              "refused t.tmpl:3",
		"a\n{{ .a\nb\n\n":             "refused t.tmpl:2",
		"a\n{{ $x }}":                 "refused t.tmpl:2",
		"a\n{{ tpl \"{{ if }}\" . }}": "refused t.tmpl:2",
		"{{ define \"a\" }}\n{{ include \"a\" . }}{{ end }}{{ template \"a\" }}":    "limit t.tmpl:2",
		"{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}":        "limit t.tmpl:1",
		`{{ repeat 100000 (repeat 100000 "a") }}`:                                   "limit t.tmpl:1",
		`{{ indent 99999999999 "a" }}`:                                              "limit t.tmpl:1",
		`{{ $d := dict }}{{ set $d "a" $d | toYaml }}`:                              "limit t.tmpl:1",
		strings.Repeat("{{ if 1 }}a", 300) + strings.Repeat("{{ end }}", 300):       "limit t.tmpl:1",
		"{{" + strings.Repeat("(", 20000) + "1" + strings.Repeat(")", 20000) + "}}": "limit t.tmpl:1",
		strings.Repeat("{{ if 1 }}", gotemplate.MaxActions+1):                       "limit t.tmpl:1",
	} {
		t.Run(text[:min(len(text), 40)], func(t *testing.T) { templatetest.ExpectUnchecked(t, explore(t, text), want) })
	}
}

// TestAnyArguments gives each function every sort of value in every place.
func TestAnyArguments(t *testing.T) {
	sorts := []string{"nil", ".other", "-1", `"a.b"`, ".list", "(deepCopy .nested)"}
	for _, name := range slices.DeleteFunc(gotemplate.Functions(), func(name string) bool { return name == "fail" }) {
		for _, a := range sorts {
			var text strings.Builder
			for _, b := range sorts {
				fmt.Fprintf(&text, "{{ %[1]s }}{{ %[1]s %[2]s }}{{ %[1]s %[2]s %[3]s }}{{ %[1]s %[2]s %[3]s %[3]s }}{{ %[1]s %[2]s 1 %[3]s }}", name, a, b)
			}
			for _, reason := range explore(t, text.String()).Unchecked {
				if !reason.Limit {
					t.Errorf("%s %s: %s", name, a, reason.Message)
				}
			}
		}
	}
}

func FuzzRender(f *testing.F) {
	for _, text := range ownLanguage {
		f.Add(text)
	}
	for text := range withFunctions {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rendering := explore(t, text)
		if len(rendering.Baseline)+len(rendering.Unchecked) == 0 {
			t.Error("it is neither rendered nor reported")
		}
		for _, reason := range rendering.Unchecked {
			if reason.Span.IsZero() {
				t.Errorf("%s has no place", reason.Message)
			}
		}
	})
}
