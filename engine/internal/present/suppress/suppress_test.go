package suppress

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

var tests = []struct{ content, want string }{
	{"# kubevet:ignore a why\nx: 1\ny: 2", "[a] 2-2"},
	{"\ufeff# kubevet:ignore a,b, c why\r\n# more\r\nx: 1\r\n", "[a b c] 3-3"},
	{"#kubevet:ignore a: why\n; kubevet:ignore b why\nx=1", "[a] 3-3; [b] 3-3"},
	{"{#- kubevet:ignore a why -#}\nx", "[a] 2-2"},
	{"  <%# kubevet:ignore a why -%>\nx", "[a] 2-2"},
	{"<%- # kubevet:ignore a why -%>\nx", "[a] 2-2"},
	{"/* kubevet:ignore a why */\nx", "[a] 2-2"},
	{"# kubevet:ignore a why\nExecStart=k \\\n# note\n --a \\\n --b\nRestart=no", "[a] 2-5"},
	{"ExecStart=k \\\n# kubevet:ignore a why\n --a \\\n --b", "[a] 3-3"},
	{"# kubevet:ignore a why\nA=\"--a\n--b\n--c\"\nB=1", "[a] 2-4"},
	{"# kubevet:ignore a why\nA=\"--a\"\nB=\"1\"", "[a] 2-2"},
	{"# kubevet:ignore a why\n- name: a\n  value: b\n- name: c", "[a] 2-3"},
	{"# kubevet:ignore a why\ncommand: |\n  k --a\n\n  --b\nx: 1", "[a] 2-5"},
	{"# kubevet:ignore a why\napiServer:\n  x: 1", "[a] 2-2"},
	{"# kubevet:ignore a why\n\nx: 1", "[a] 0-0"},
	{"# kubevet:ignore a why", "[a] 0-0"},
	{"# kubevet:ignore a\nx", "it gives no reason"},
	{"{# kubevet:ignore a -#}\nx", "it gives no reason"},
	{"# kubevet:ignore\nx", "it names no rule"},
	{"x: 1 # kubevet:ignore a why\ny: 2", "it must stand on a line of its own"},
	{"# write kubevet:ignore to silence it\nx: kubevet:ignore", ""},
}

func TestFind(t *testing.T) {
	for _, test := range tests {
		var got []string
		for _, c := range find(source.NewFile("f", []byte(test.content))) {
			if c.Fault != "" {
				got = append(got, c.Fault[:strings.IndexAny(c.Fault, ",;")])
			} else {
				got = append(got, fmt.Sprintf("%v %d-%d", c.Rules, c.First, c.Last))
			}
		}
		if got := strings.Join(got, "; "); got != test.want {
			t.Errorf("%q: got %q, want %q", test.content, got, test.want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, test := range tests {
		f.Add(test.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, c := range find(source.NewFile("f", []byte(content))) {
			if !strings.HasPrefix(c.Span.String(), marker) || c.Last < c.First {
				t.Errorf("%+v", c)
			}
			for _, rule := range c.Rules {
				if !rule.Literal() {
					t.Errorf("the span of %s is wrong", rule)
				}
			}
		}
	})
}

func TestUse(t *testing.T) {
	f := Read(source.NewFile("f", []byte("# kubevet:ignore a,b why\nX=k \\\n# kubevet:ignore a why\n 4 \\\n 5\n# kubevet:ignore a\n7\n")))
	for line, want := range map[int]bool{1: false, 2: true, 5: true, 7: false} {
		if got := f.Use("a", line); got != want {
			t.Errorf("line %d: got %v", line, got)
		}
	}
	if got := fmt.Sprint(f.Unused(f.Comments[0]), f.Unused(f.Comments[1])); got != "[b] [a]" {
		t.Errorf("unused: got %s", got)
	}
}
