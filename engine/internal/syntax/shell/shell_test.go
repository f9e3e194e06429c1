package shell_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

var callCases = []struct{ name, script, want string }{
	{"quotes", `k --a="x y" '--b=$c' --d=\"e ""`, `k|--a=x y|--b=$c|--d="e|`},
	{"continuation", "k --a \\\n  --b\\\nc", "k|--a|--bc"},
	{"continuation in quotes", "A=\"--a \\\n  --b\\\nc $GIVEN\\\n \\\\\nd\"\nk $A", `k|--a|--bc|--x|--y|\|d`},
	{"comment in Latin-1", "# caf\xe9\nk --a", "k|--a"},
	{"CRLF", "k --a \\\r\n  --b\r\n", "k|--a|--b"},
	{"CRLF after quotes and variables", "A=--a\r\nB=\"$A\"\r\nk $B\\\r\n --c\\\r\n $A\r\n", "k|--a|--c|--a"},
	{"redirection", "k --a 1>>/var/log/k 2>&1", "k|--a"},
	{"unknown variable", `k --ip=$IP "$@"`, "k|--ip=${IP}|${}"},
	{"substitution", `k --ip=$(hostname -i)`, "k|--ip=${hostname_i}"},
	{"known variable", "A='--a  --b'\nk $A \"$A\"", "k|--a|--b|--a  --b"},
	{"inherited", "k $GIVEN", "k|--x|--y"},
	{"appended", "A=--a\nA+=' --b'\nk ${A}", "k|--a|--b"},
	{"array", "A=(--a '--b c')\nA+=(--d)\nk \"${A[@]}\"", "k|--a|--b c|--d"},
	{"set in a branch", "A=1\nif x; then A=2; fi\nk $A", "k|${A}"},
	{"set in the same branch", "if x; then A=2; k $A; fi", "k|2"},
	{"set in a nested branch", "A=1\nif x; then x && A=2; fi\nk $A", "k|${A}"},
	{"set later in a loop", "A=1\nwhile x; do k $A; A=2; done", "k|${A}"},
	{"set by a function", "f() { A=2; }\nA=1\nf\nk $A", "k|${A}"},
	{"used in a function", "A=1\nf() { k $A; }", "k|${A}"},
	{"read", "A=1\nread A\nk $A", "k|${A}"},
	{"sourced", "A=1\n. ./env\nk $A $GIVEN", "k|${A}|${GIVEN}"},
	{"braces", "k --a={b,c}", "k|${a_b_c}"},
	{"hole", "k --a=«x» «y»", "k|--a=${x}|${y}"},
}

func TestCalls(t *testing.T) {
	for _, c := range callCases {
		t.Run(c.name, func(t *testing.T) {
			script := shell.Read(sourcetest.Text("run.sh", c.script), map[string]source.Text{"GIVEN": source.Plain("--x --y")})
			if script.Err != nil {
				t.Fatal(script.Err)
			}
			if got := strings.Join(sourcetest.Strings(script.Calls[len(script.Calls)-1].Words), "|"); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestWordPointsAtItsAssignment(t *testing.T) {
	script := shell.Read(sourcetest.Text("run.sh", "A='--a --b'\nk $A"), nil)
	if span := script.Calls[0].Words[2].Span(); span.Start != 7 || span.String() != "--b" {
		t.Errorf("got %q at %d", span, span.Start)
	}
}

var heredocCases = []struct{ name, script, path, body string }{
	{"cat", "cat > /a <<EOF\nx: $B\n\\$C \\\\\nEOF\n", "/a", "x: ${B}\n$C \\\n"},
	{"quoted", "cat <<'EOF' >/a\nx: $B \\\ny\nEOF", "/a", "x: $B \\\ny\n"},
	{"continued", "cat <<EOF >/a\nx \\\ny\nEOF\n", "/a", "x y\n"},
	{"starts with a variable", "cat <<EOF >/a\n$A\n$B\nEOF\n", "/a", "${A}\n${B}\n"},
	{"tee", "cat <<EOF | sudo tee /a >/dev/null\nx\nEOF\n", "/a", "x\n"},
	{"tee alone", "sudo tee /a <<EOF\nx\nEOF\n", "/a", "x\n"},
	{"and list", "mkdir /d && cat >/d/a <<EOF && x\nx\nEOF\n", "/d/a", "x\n"},
	{"tabs", "\tcat >/a <<-EOF\n\tx:\n\t  y\n\tEOF\n", "/a", "x:\n  y\n"},
	{"CRLF", "cat >/a <<EOF\r\nx\r\nEOF\r\n", "/a", "x\n"},
	{"read by a program", "kind create cluster --config=- >log <<EOF\nx\nEOF\n", "", "x\n"},
	{"echo", `echo "A=--ip=$IP" | sudo tee /a`, "/a", "A=--ip=${IP}\n"},
	{"before a fault", "cat >/a <<EOF\nx\nEOF\nfi", "/a", "x\n"},
}

func TestHeredocs(t *testing.T) {
	for _, c := range heredocCases {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, doc := range shell.Read(sourcetest.Text("run.sh", c.script), nil).Heredocs {
				got = append(got, doc.Path.String(), source.Display(doc.Body.String()))
			}
			if want := []string{c.path, c.body}; !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestWords(t *testing.T) {
	got := sourcetest.Strings(shell.Words(sourcetest.Text("args", `--a=x<1 --b="c d" e\ f it's # note`)))
	if want := []string{"--a=x<1", "--b=c d", "e f", "it's"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLimits(t *testing.T) {
	for name, script := range map[string]string{
		"size":      strings.Repeat("#", shell.MaxScriptSize+1),
		"nesting":   strings.Repeat("$(", 400_000),
		"pipeline":  strings.Repeat("a|", shell.MaxDepth) + "a",
		"expansion": "A=x\n" + strings.Repeat("A=$A$A\n", 60),
	} {
		if err := shell.Read(source.Plain(script), nil).Err; err == nil || !err.Limit {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range callCases {
		f.Add(c.script)
	}
	for _, c := range heredocCases {
		f.Add(c.script)
	}
	f.Fuzz(func(t *testing.T, content string) {
		text := sourcetest.Text("run.sh", content)
		script := shell.Read(text, nil)
		texts := shell.Words(text)
		for _, call := range script.Calls {
			texts = append(texts, call.Words...)
		}
		for _, doc := range script.Heredocs {
			texts = append(texts, doc.Path, doc.Body)
		}
		for _, text := range texts {
			sourcetest.Inside(t, text.Span())
		}
	})
}
