package hcl

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

func TestFaults(t *testing.T) {
	for _, c := range []struct{ content, at, message string }{
		{"a = 1\na = 2\n", "a", "attribute redefined"},
		{"a = \"${b:-c}\"\n", ":", "extra characters after interpolation expression. Template interpolation doesn't expect a colon"},
		{"a {\n  b = 1\n", "{", "unclosed configuration block"},
		{"<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> other\n", "<<<<<<< HEAD", "this is a conflict marker"},
	} {
		_, fault := Parse(source.NewFile("a.tf", []byte(c.content)).Text())
		if fault == nil || !fault.IsFault() || fault.Span.String() != c.at || !strings.HasPrefix(fault.Message, c.message) {
			t.Errorf("%q gives %+v", c.content, fault)
		}
	}
	h := newHost(t, `out = templatefile("broken", {})`, map[string]string{"broken": "a\n%{ endif }\n"})
	templatetest.ExpectUnchecked(t, h.explore(), "refused broken:2")
}

func TestDeepFilesAreRefused(t *testing.T) {
	for _, unit := range []string{"[", "(", "{a=", "f(", "\"${", "!", "-", "b?c:", "b[*]+", "1+", "{for a in b:a=>!\n", "[)"} {
		content := "a = " + strings.Repeat(unit, 5000) + "1\n"
		if _, fault := Parse(source.NewFile("a.tf", []byte(content)).Text()); fault == nil || !fault.Limit {
			t.Errorf("repeating %q gives %v", unit, fault)
		}
	}
	if _, fault := Parse(source.Plain("a = [" + strings.Repeat("1,", maxWords) + "]")); fault == nil || !fault.Limit {
		t.Errorf("a long list gives %v", fault)
	}
	for _, unit := range []string{"%{if a}", "%{for a in b}", "a line of some length, with a $ in it\n"} {
		if _, fault := parseTemplate(source.Plain("${a}" + strings.Repeat(unit, 10000))); fault == nil || !fault.Limit {
			t.Errorf("repeating %q gives %v", unit, fault)
		}
	}
}

func TestLongFilesAreRead(t *testing.T) {
	many := func(unit string) string { return strings.Repeat(unit, 1000) }
	for _, content := range []string{
		"a = [" + many("!b ? -1 : c[*],") + "]", "a = {\n" + many("b : c ? 1 : 2 # d\n") + "}", many("a {\n}\n"),
		"a = <<EOT\n" + many("%{if b}\n$c\n%{endif}\n") + "EOT\n",
	} {
		if _, fault := Parse(source.Plain(content)); fault != nil {
			t.Errorf("%.30q gives %v", content, fault)
		}
	}
}

func TestWorkIsLimited(t *testing.T) {
	files := map[string]string{"self": `${templatefile("self", {})}a`}
	for _, module := range []string{
		`out = templatefile("self", {})`,
		"x = [var.x]\nout = var.x",
		`out = [for a in range(1000) : [for b in range(1000) : range(1000)]]`,
		`out = setproduct(range(1000), range(1000), range(1000))`,
		`out = indent(1e12, "\n")`,
		`out = [for a in [format("%9999s", "")] : replace(replace(a, " ", a), " ", a)]`,
		`out = [for a in [range(1000)] : [for b in [[for x in a : a]] : [for x in a : b]]]`,
		`out = [for a in [range(1000)] : [for b in [[for x in a : a]] : toset([for x in a : b])]]`,
	} {
		t.Run(module, func(t *testing.T) {
			if unchecked := newHost(t, module, files).explore().Unchecked; len(unchecked) != 1 || !unchecked[0].Limit {
				t.Errorf("got %v", unchecked)
			}
		})
	}
	for _, number := range []string{"1e999999", `"1e999999" + 1`, "pow(10, 400)", "1e300 * 1e300", "1 / 0"} {
		if got := newHost(t, "out = "+number, nil).text(); got.Known() {
			t.Errorf("%s gives %.30s", number, got)
		}
	}
}

// TestAnyArguments calls each function with arguments of every kind, as none may panic.
func TestAnyArguments(t *testing.T) {
	kinds := []string{"null", "var.x", `"a"`, `"a${var.x}"`, "-1", "1", "[]", `[null, var.x, ["a"]]`, `concat(var.x, ["a"])`, `{a = [null]}`, "merge(var.x)"}
	var declared strings.Builder
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(rune('a' + i))
		declared.WriteString(names[i] + " = " + kind + "\n")
	}
	h := newHost(t, declared.String(), nil)
	for name := range functions() {
		var call func(args []eval.Node)
		call = func(args []eval.Node) {
			for _, expands := range []bool{false, len(args) > 0} {
				eval.Evaluate(Language(), func(r *eval.Run) {
					n := invocation{name: name, args: args, spans: make([]source.Span, len(args)), expands: expands}
					YAML(r, Eval(r, &Expression{node: n}, h))
				})
			}
			if len(args) < max(2, len(functions()[name].parameters)) {
				for _, kind := range names {
					call(append(args[:len(args):len(args)], h.body.Get(kind).node))
				}
			}
		}
		call(nil)
	}
}

func FuzzEval(f *testing.F) {
	expressions, _ := generated(1, 60)
	for _, expression := range expressions {
		f.Add(testModule() + "out = " + expression)
		f.Add("out = " + expression)
	}
	f.Fuzz(func(t *testing.T, content string) {
		written := source.NewFile("a.tf", []byte(content)).Text()
		_, _ = ParseJSON(written)
		body, fault := Parse(written)
		if fault != nil {
			sourcetest.Inside(t, fault.Span)
			return
		}
		for _, output := range (&testHost{body: body}).explore().Baseline {
			for span := range output.Text.Sources {
				sourcetest.Inside(t, span)
			}
		}
	})
}
