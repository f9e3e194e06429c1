package yaml

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// expect checks an error against a text in which ‸ stands before the place of its fault, if it has one.
func expect(t *testing.T, marked, words string, read func(source.Text) *source.Error) {
	t.Helper()
	at := strings.Index(marked, "‸")
	switch err := read(textOf(strings.Replace(marked, "‸", "", 1))); {
	case err == nil && at < 0:
	case err == nil:
		t.Errorf("%q is accepted", marked)
	case err.Span.Start != at || !err.IsFault() || !strings.Contains(err.Message, words):
		t.Errorf("%q: at %d, %+v; want %q", marked, err.Span.Start, *err, words)
	}
}

func faultFor(reader Reader) func(source.Text) *source.Error {
	return func(text source.Text) *source.Error {
		if _, err := reader.Parse(text); err != nil {
			return err
		}
		return reader.CheckSeparators(text)
	}
}

func TestErrorPlaces(t *testing.T) {
	for marked, words := range map[string]string{
		"a: 1\n‸\t\nb: 2":                    "remove the tab",
		"a: 'x'\r\n ‸\t\r\n":                 "remove the tab",
		"# c\n‸\t# d\na: 1":                  "remove the tab",
		"a:\n-‸\tb":                          "spaces in place of the tab",
		"a: |\n‸\tb":                         "spaces in place of the tab",
		"é: ‸&b.c 1":                         "letters, digits",
		"a: ‸*.example.org":                  "needs quotes",
		"a: 1\nb: ‸*hunter2":                 "no anchor",
		`a: "x‸\/"`:                          "backslash",
		`a: "C:‸\k\ca.crt"`:                  "backslash",
		"a: [1, ‸::1]":                       "starts with a colon",
		"a: {b: h‸?q}":                       "question mark",
		"a: ‸@b":                             "needs quotes",
		"‸---# c\n\na: 1":                    "space before its comment",
		"a: 1\n‸---# c\nb: 1":                "space before its comment",
		"‸%YAML 1.2\n---\na: 1":              "directive",
		"a: b‸: c":                           "mapping values",
		"a: ‸'x\nb: 1\n":                     "end of stream",
		"a: 1\n‸b\nc: 1":                     "expected ':'",
		"a:\n  b: 1\n ‸c: 1":                 "expected key",
		"é: ‸\x01":                           "control characters",
		"a: 1\n‸~: 2":                        "a key must be",
		"{\"a\": 1‸,\n}":                     "trailing comma",
		"\n {\"a\": [\"§\", §‸,]}":           "trailing comma",
		"{\"a\": 1\n‸\"b\": 2}":              "comma is missing",
		"{\n‸// c\n}":                        "comment",
		"{}\n‸# c":                           "comment",
		"{}\n‸---\n":                         "after top-level value",
		"{‸a: 1}":                            "starts with { as JSON",
		"{\"a\": ‸1\n":                       "unexpected end",
		"---\n# c\n‸---\na: 1":               "first document empty",
		"# c\r\n---\r\n‸--- # d\r\na: 1\r\n": "first document empty",
	} {
		expect(t, marked, words, faultFor(Component))
	}
}

func TestAliasIsNotQuoted(t *testing.T) {
	if _, err := Parse(textOf("password: *hunter2")); err == nil || strings.Contains(err.Message, "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestReadersDiffer(t *testing.T) {
	readers := map[rune]Reader{'L': Libyaml, 'C': Component, 'F': Kubeconfig, 'A': Kubeadm, 'K': Kubectl}
	// Each text has the letters of the readers that accept it.
	for content, accepting := range map[string]string{
		`{"a": 1,}`:               "LFK",
		"---\n{a: 1,}":            "LCFAK",
		`{"a": "\/"}`:             "LCK",
		`a: "\/"`:                 "L",
		"a: [h?q]":                "L",
		"%YAML 1.2\n---\na: 1":    "L",
		"%YAML 1.1\n---\na: 1":    "LCFK",
		" a: 1\nb: 2":             "CFAK",
		"a: 1\n...\nb: 2":         "CFAK",
		"a: 1\n... # c\n":         "LCFAK",
		"~: .inf":                 "L",
		"a: 1\n\t\nb: 1":          "",
		"a: 1\n---# c\nb: 1":      "AK",
		"{}\n---\n{}":             "LFAK",
		"# c\n---\na: 1":          "LCFK",
		"\n---\na: 1":             "LCFK",
		"§\n---\na: 1":            "LCFAK",
		"---\n---\na: 1":          "LK",
		"a: 1\n---\n":             "LCFAK",
		"a: 1\n---\n\n":           "LCFK",
		"a: 1\n---\n---\nb: 1":    "LCFAK",
		"a: 1\n---\n# c\n---\nb:": "LCFK",
		"--- !!map\na: 1":         "LCFK",
		"{\n§\n\"a\": §}":         "LCFAK",
	} {
		for letter, reader := range readers {
			if err := faultFor(reader)(textOf(content)); (err == nil) != strings.ContainsRune(accepting, letter) {
				t.Errorf("%q for reader %c: %v", content, letter, err)
			}
		}
	}
	if _, err := Component.After(source.UTF8).Parse(textOf(`{"a": 1,}`)); err != nil {
		t.Errorf("after a byte order mark: %v", err)
	}
}

func TestKubeadmSeparators(t *testing.T) {
	for marked, words := range map[string]string{
		"# c\n‸---\na: 1":               "above this ---",
		"a: 1\n---\n# c\n‸---\nb: 1":    "above this ---",
		"a: 1\r\n‸---\r\n\r\n":          "follows this ---",
		"a: 1\n‸--- {b: 1}":             "only a comment",
		"‸%YAML 1.1\n---\na: 1":         "directive",
		"a: 1\n---\n{\"b\": 1‸,}":       "trailing comma",
		"---\na: |\n  ---\n--- #\nb: 1": "",
	} {
		expect(t, marked, words, faultFor(Kubeadm))
	}
}

func TestLibyamlValues(t *testing.T) {
	const content = `{a: ["\/\\/", '\/', h?q ? r, !vault x], ? b : WORD}`
	root := mustParse(t, content)
	if got, want := show(root), `{"a":["/\\/","\\/","h?q ? r","x"],"b":"WORD"}`; got != want || root.Get("b").Span().String() != "WORD" {
		t.Errorf("got %s with b at %q, want %s", got, root.Get("b").Span(), want)
	}
	if got := show(mustParse(t, "a: 1\n<<: {a: 2, b: 3}")); got != `{"a":1,"b":3}` {
		t.Errorf("a merge overrides the keys above it: %s", got)
	}
	expect(t, "a: [\"\\/\", h?q]\nb: c‸: d", "mapping values", faultFor(Libyaml))
}

func TestRubyValues(t *testing.T) {
	root, err := Ruby.ParseDocument(textOf(" a: 1\n <<: {a: 2}\nb: 3"))
	if got := show(root); err != nil || got != `{"a":2}` {
		t.Errorf("got %s and %v", got, err)
	}
}

func TestJSON(t *testing.T) {
	const content = "\t{\"a\"\n: \"\\ud83d\\ude00\\/ WORD\", \"b\": [100.0, 7], \"c\": {\"d\": 1}, \"c\": {\"e\": 2}}"
	root, err := Component.ParseDocument(textOf(content))
	if got, want := show(root), `{"a":"😀/ WORD","b":[100.0,7],"c":{"d":1,"e":2}}`; err != nil || got != want {
		t.Fatalf("got %s and %v, want %s", got, err, want)
	}
	value := root.Get("a").Value
	if got := value.From(value.Len() - len("WORD")).Span().String(); got != "WORD" {
		t.Errorf("the word is at %q", got)
	}
	if list := root.Get("b"); list.Span().String() != "[100.0, 7]" || !list.Items[0].Is(Float) || !list.Items[1].Is(Int) {
		t.Errorf("the list is %+v", list)
	}
}
