package systemd_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

func describeFaults(faults []systemd.Fault, fatal *systemd.Fault) []string {
	var parts []string
	for _, fault := range faults {
		parts = append(parts, fmt.Sprintf("%s(%s)", fault.Cause, fault.Text.Span()))
	}
	if fatal != nil {
		parts = append(parts, fmt.Sprintf("fatal %s", fatal.Cause))
	}
	return parts
}

var envCases = []struct{ text, want string }{
	{" A = x y ", "A=x y"},
	{"A=x # c", "A=x # c"},
	{`A="x" y`, "A=xy"},
	{`A=x "y"`, `A=x "y"`},
	{`A="--x="a b" --y"`, `A=--x=a b" --y"`},
	{`A=a\nb`, "A=anb"},
	{`A='a\"b'`, `A=a\"b`},
	{`A="a\"\$\n"`, `A=a"$\n`},
	{"A=x \\\n# y\r\nB=\r\n", "A=x # y|B="},
	{"A=x \\\r\n--y=1", "A=x |lost-flags(--y=1)"},
	{"export A=1\nB=2", "B=2|export(export )"},
	{"\ufeffA=1\nB=2", "B=2|mark(A)"},
	{"\ufeff# comment\nB=2", "B=2"},
	{"A=\"x\nB=2", "A=x\nB=2|quote(\"x)"},
	{"# c \\\nA=1", "comment(A)"},
	{"A=1\nB=\xff", "fatal encoding"},
	{"\xff\xfeA\x00=\x001\x00", "fatal encoding"},
	{"A=--ip=«ip»\n«more»", "A=--ip=${ip}|open"},
}

func TestParseEnv(t *testing.T) {
	for _, c := range envCases {
		env := systemd.ParseEnv(sourcetest.Text("env", c.text), source.NewFile("env", []byte(c.text)).Mark)
		var got []string
		for _, a := range env.Assignments {
			got = append(got, a.Name.String()+"="+source.Display(a.Value.String()))
		}
		if got = append(got, describeFaults(env.Faults, env.Unreadable)...); env.Open {
			got = append(got, "open")
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

var unitCases = []struct{ text, want string }{
	{"ExecStart=/k \\\r\n# c\r\n  --a \\\r\n\r\nType=simple", "[/k --a]"},
	{"ExecStart=/k --a \\ \n  --b", `[/k --a \]|lost-flags(--b)`},
	{"ExecStart=/k --a # c", "[/k --a # c]"},
	{`ExecStart=-@/k name "a b"c \x41\s \d \;`, `[/k a bc A  \d ;]`},
	{"ExecStart=/k --a=10%,%% %H", "[/k --a=10%,% ${specifier_H}]"},
	{"ExecStart=/a\nExecStart=\nExecStart=/b ; /c", "[/b]|[/c]"},
	{"ExecStart=/k %z\nEnvironment=A=1", "fatal specifier"},
	{"ExecStart=-/k 'a\nEnvironment=A=1", "A=1|quote('a)"},
	{"ExecStart=bin/k", "fatal program"},
	{"ExecStart=«bin»/k \\\n  «flags»\n  --a", "[${bin}/k ${flags} --a]"},
	{"Environment=A=--x --y=1", "A=--x|unquoted(A=--x --y=1)"},
	{`Environment="A=x y" B="z $A"`, "A=x y|B=z $A"},
	{`Environment=A=1 B=\d C=3`, `A=1|escape(\d)`},
	{"Environment=A=%5 B=2", "B=2|specifier(%5)"},
	{"Environment=A=1\nEnvironment=\nenvironment=B=2", "key(environment)"},
	{"EnvironmentFile=env", "relative(env)"},
	{"[Unit]\nExecStart=/k", "wrong-section(ExecStart)"},
	{"[Install", "fatal header"},
}

func TestRead(t *testing.T) {
	for _, c := range unitCases {
		var s systemd.Service
		fatal := s.Read(sourcetest.Text("unit", "[Service]\n"+c.text))
		var got []string
		for _, command := range s.Start {
			got = append(got, fmt.Sprint(sourcetest.Strings(append([]source.Text{command.Program}, command.Args...))))
		}
		for _, v := range s.Environment {
			got = append(got, v.Name.String()+"="+v.Value.String())
		}
		if got = append(got, describeFaults(s.Faults, fatal)...); strings.Join(got, "|") != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func expand(words []string, env map[string]source.Text) []string {
	args := []string{}
	for _, word := range words {
		for _, arg := range systemd.Expand(source.Plain(word), func(r systemd.Reference) source.Text { return env[r.Name] }) {
			args = append(args, arg.String())
		}
	}
	return args
}

func TestExpand(t *testing.T) {
	env := map[string]source.Text{"A": source.Plain(`--x="a b"  \c`)}
	for word, want := range map[string]string{
		"$A": `["--x=a b" "c"]`, "${A}": `["--x=\"a b\"  \\c"]`, "$B": "[]", "${B}": `[""]`,
		"--f=$A": `["--f=$A"]`, "${A:-d}": `["${A:-d}"]`, "$$A": `["$A"]`, "$A/b": "[]",
	} {
		if got := fmt.Sprintf("%q", expand([]string{word}, env)); got != want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}

func faultsInside(t *testing.T, faults []systemd.Fault, fatal *systemd.Fault) {
	t.Helper()
	if fatal != nil {
		faults = append(faults, *fatal)
	}
	for _, fault := range faults {
		sourcetest.Inside(t, fault.Text.Span())
	}
}

func FuzzParseEnv(f *testing.F) {
	for _, c := range envCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, content string) {
		env := systemd.ParseEnv(sourcetest.Text("env", content), source.NoMark)
		faultsInside(t, env.Faults, env.Unreadable)
		for _, a := range env.Assignments {
			for _, text := range append(systemd.Split(a.Value), a.Name, a.Value) {
				sourcetest.Inside(t, text.Span())
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, c := range unitCases {
		f.Add("[Service]\n" + c.text)
	}
	f.Fuzz(func(t *testing.T, content string) {
		var s systemd.Service
		fatal := s.Read(sourcetest.Text("unit", content))
		faultsInside(t, s.Faults, fatal)
		for _, command := range s.Start {
			for _, word := range command.Args {
				for _, arg := range systemd.Expand(word, func(r systemd.Reference) source.Text { return r.Text }) {
					sourcetest.Inside(t, arg.Span())
				}
			}
		}
	})
}
