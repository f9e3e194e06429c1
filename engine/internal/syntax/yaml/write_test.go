package yaml

import (
	"slices"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// alike reports whether two nodes have the same values, and with places, at the same places.
func alike(a, b *Node, places bool) bool {
	return a.Kind == b.Kind && a.String() == b.String() && (!places || a.Span() == b.Span()) &&
		slices.EqualFunc(a.Items, b.Items, func(x, y *Node) bool { return alike(x, y, places) }) &&
		slices.EqualFunc(a.Entries, b.Entries, func(x, y Entry) bool {
			return x.Key.String() == y.Key.String() && len(x.Shadowed) == len(y.Shadowed) && alike(x.Value, y.Value, places)
		})
}

var writtenDocuments = []string{
	"a:\n  - b: 1 # one\n    c: 'it''s'\n  - [x, \"y\", {z: 0x1f}]\n  - - nested\nd: {}\ne:\n",
	"script: |+2\n\n    indented\n  not\n\nnext: >-\n  folded\n  text\n",
	"twice: 1\ntwice: 2\n\"1.0\": \"a\\tb\\u0001\"\nwords: [\"yes\", \"null\", \"1e3\", -v, \"a, b\"]\n",
}

func rewritten(t *testing.T, text string) (before, after *Node) {
	t.Helper()
	before, err := Kubectl.ParseDocument(source.NewFile("a.yaml", []byte(text)).Text())
	if err != nil || !before.Is(Map) || source.HasHole(text) {
		return nil, nil
	}
	if after, err = Kubectl.ParseDocument(Write(before)); err != nil {
		t.Fatalf("%v in\n%s", err, Write(before))
	}
	return before, after
}

func TestWriteKeepsPlaces(t *testing.T) {
	for _, text := range writtenDocuments {
		before, after := rewritten(t, text)
		if before == nil {
			t.Fatalf("%q does not parse", text)
		}
		for i, entry := range before.Entries {
			if !alike(entry.Value, after.Entries[i].Value, entry.Key.String() != "next") || entry.Key.Span() != after.Entries[i].Key.Span() {
				t.Errorf("%s has changed in\n%s", entry.Key, Write(before))
			}
		}
	}
}

func FuzzWrite(f *testing.F) {
	for _, text := range writtenDocuments {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if before, after := rewritten(t, text); before != nil && !alike(before, after, false) {
			t.Errorf("it has changed in\n%s", Write(before))
		}
	})
}
