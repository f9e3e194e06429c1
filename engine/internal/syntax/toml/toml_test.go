package toml_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/toml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

func parse(content string) (*yaml.Node, *source.Error) {
	return toml.Parse(new(placeholder.Replacer).Replace(source.NewFile("a.toml", []byte(content)).Text(), placeholder.Data))
}

const sample = "n = 2\n[a.\"b.c\"]\n  on = true # why\n  s = 'x'\n  e = \"a\\tb\"\n  l = [\n\"p\", 1.5,\n]\n[a]\nd.e = { f = 1 }\n[[t]]\nk = 1\n[[t]]\nk = 2\n[t.u]\nv = 3\n"

func TestValuesHaveTheirKindsAndPlaces(t *testing.T) {
	for _, content := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		root, err := parse(content)
		if err != nil {
			t.Fatal(err)
		}
		inner := root.Get("a", "b.c")
		for _, c := range []struct {
			node           *yaml.Node
			kind           yaml.Kind
			value, written string
		}{
			{root.Get("n"), yaml.Int, "2", "2"},
			{inner.Get("on"), yaml.Bool, "true", "true"},
			{inner.Get("s"), yaml.String, "x", "'x'"},
			{inner.Get("e"), yaml.String, "a\tb", `"a\tb"`},
			{inner.Get("l").Items[1], yaml.Float, "1.5", "1.5"},
			{root.Get("a", "d", "e", "f"), yaml.Int, "1", "1"},
			{root.Get("t").Items[1].Get("u", "v"), yaml.Int, "3", "3"},
		} {
			if !c.node.Is(c.kind) || c.node.String() != c.value || c.node.Span().String() != c.written {
				t.Errorf("got %q at %q, want %q at %q", c.node, c.node.Span(), c.value, c.written)
			}
		}
	}
}

func TestFaultsAreFoundOnTheirLines(t *testing.T) {
	for content, want := range map[string]int{
		"[a]\n[b]\n[a]\n": 3, "a = 1\na = 2\n": 2, "a = 1\n[a.b]\n": 2, "[a]\n[[a]]\n": 2, "a = 1\nb = True\n": 2, "a = 1\nb = [": 2, "[a\n": 1, "a": 1,
	} {
		_, err := parse(content)
		if err == nil || !err.IsFault() {
			t.Errorf("%q: got %v, want a fault", content, err)
		} else if line, _ := err.Span.File.Position(err.Span.Start); line != want {
			t.Errorf("%q: the fault is on line %d, want %d", content, line, want)
		}
	}
}

func TestHoles(t *testing.T) {
	root, err := parse("a = ${A}\nb = \"x${B}\"\nc = 1\n")
	if err != nil || !root.Get("a").Is(yaml.Unknown) || root.Get("b").Value.Known() || root.Get("c").String() != "1" || root.Open {
		t.Errorf("a hole in a value must hide that value alone: %+v, %v", root, err)
	}
	if root, err = parse("[t]\n${MORE}\nc = 1\n"); err != nil || !root.Open || !root.Get("t").Open {
		t.Errorf("a hole for a line must open the tables: %+v, %v", root, err)
	}
	if _, err = parse("a = 1\n${TABLE}\na = 2\n"); err == nil || err.IsFault() {
		t.Errorf("a hole for a line may mend any fault: %v", err)
	}
}

func TestLimit(t *testing.T) {
	if _, err := parse(strings.Repeat("#\n", toml.MaxSize)); err == nil || !err.Limit {
		t.Errorf("got %v, want a limit", err)
	}
}

func TestEveryFaultOfAMangledTextHasAPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"", "[", "]", "\"", "'", "=", "\n", "{", "}", ".", "\\", "${X}", "\r", "\"\"\"", "\xff"}
	for range 3000 {
		at := random.IntN(len(sample))
		content := sample[:at] + pieces[random.IntN(len(pieces))] + sample[min(len(sample), at+random.IntN(40)):]
		if root, err := parse(content); (root == nil) == (err == nil) || err != nil && err.Span.IsZero() {
			t.Fatalf("%q: got %v, %+v", content, root, err)
		}
	}
}
