package cases

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const sample = `title: a comment
version: 1.34
expect bad-old: warning a.yaml:1|b.yaml:2-3 one|two
-- both/a.yaml --
shared
-- bad/b.yaml --
first
second \ # want: error one # want: note two
-- bad-old@1.20/b.yaml --
`

func TestParse(t *testing.T) {
	c, err := Parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, tree := range c.Trees {
		got = append(got, tree.Name+" "+tree.Target.From.String(), string(txtar.Format(&tree.Files)))
		for _, w := range tree.wants {
			got = append(got, w.String())
		}
	}
	want := []string{
		"bad 1.34", "-- a.yaml --\nshared\n-- b.yaml --\nfirst\nsecond \\\n",
		`error at b.yaml:2 that holds "one"`, `note at b.yaml:2 that holds "two"`,
		"bad-old@1.20 1.20", "-- a.yaml --\nshared\n-- b.yaml --\n", `warning at a.yaml:1 or b.yaml:2-3 that holds "one|two"`,
		"good 1.34", "-- a.yaml --\nshared\n",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// FuzzParse checks that each mark lies inside its file.
func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse(text)
		if err != nil {
			return
		}
		for _, tree := range c.Trees {
			for _, w := range tree.wants {
				inside := func(file txtar.File) bool {
					return file.Name == w.places[0].path && w.places[0].last <= strings.Count(string(file.Data), "\n")
				}
				if w.marked && !slices.ContainsFunc(tree.Files.Files, inside) {
					t.Errorf("%s is outside its file", w)
				}
			}
		}
	})
}
