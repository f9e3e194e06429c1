package hcl

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// testHost is one module. Its file has attributes in place of blocks: "x = 1" is the input var.x, with the
// constraint "x_type". Any other name is unknown.
type testHost struct {
	body  *Body
	files map[string]*source.File
}

var testFiles = map[string]string{
	"files/a.txt":           "${a}\n",
	"files/deep/list.tftpl": "%{ for item in items ~}\n  - ${item}\n%{ endfor ~}\n",
}

func newHost(tb testing.TB, module string, files map[string]string) *testHost {
	tb.Helper()
	body, fault := Parse(source.NewFile("main.tf", []byte(module)).Text())
	if fault != nil {
		tb.Fatalf("%s: %v", module, fault)
	}
	h := &testHost{body: body, files: map[string]*source.File{}}
	for name, content := range files {
		h.files[name] = source.NewFile(name, []byte(content))
	}
	return h
}

func (h *testHost) Resolve(r *eval.Run, names []string, at source.Span) (eval.Value, int) {
	if names[0] != "var" || len(names) == 1 {
		return r.Unknown(names[0], at), 1
	}
	name := "var." + names[1]
	v := r.Unknown(name, at)
	if given := h.body.Get(names[1]); given != nil {
		v = r.Input(name, Eval(r, given, h))
	}
	return Convert(r, v, h.body.Get(names[1]+"_type"), h), 2
}

func (h *testHost) File(_ *eval.Run, name eval.Value) *source.File {
	return h.files[path.Clean(name.String())]
}

func (h *testHost) Files(_ *eval.Run, folder eval.Value) (names []string, ok bool) {
	for name := range h.files {
		if below, inside := strings.CutPrefix(name, strings.TrimPrefix(path.Clean(folder.String())+"/", "./")); inside {
			names = append(names, below)
		}
	}
	return names, folder.Known()
}

func (*testHost) Rendered(*source.File) {}

// explore emits the attribute "out": a string as it is, and anything else as JSON.
func (h *testHost) explore() template.Rendering {
	return eval.Explore(0, []eval.Job{{Span: h.body.Span, Language: Language(), Do: func(r *eval.Run) {
		v := Eval(r, h.body.Get("out"), h)
		if v.Kind != eval.String {
			v.Text = JSON(r, v)
		}
		r.Emit(template.Output{ID: "out", Name: "out", Text: v.Text})
	}}})
}

// text returns what "out" gives with the module's own values.
func (h *testHost) text() (t source.Text) {
	eval.Evaluate(Language(), func(r *eval.Run) { t = r.Format(Eval(r, h.body.Get("out"), h)) })
	return t
}

// guarded gives the JSON of an expression, or "error".
func guarded(expression string) string { return "try(jsonencode(" + expression + "), \"error\")" }

func knownCases(t *testing.T) (expressions, values []string) {
	t.Helper()
	content, err := os.ReadFile("testdata/known.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if expression, value, ok := strings.Cut(strings.TrimSpace(line), " ==> "); ok && line[0] != '#' {
			expressions, values = append(expressions, expression), append(values, value)
		}
	}
	return expressions, values
}

func TestKnownValues(t *testing.T) {
	expressions, values := knownCases(t)
	for i, expression := range expressions {
		if got := newHost(t, "out = "+guarded(expression), testFiles).text().String(); got != values[i] {
			t.Errorf("%s\n got %s\nwant %s", expression, source.Display(got), values[i])
		}
	}
}
