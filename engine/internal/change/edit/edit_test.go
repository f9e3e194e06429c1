package edit_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

type operation func(source.Text) ([]edit.Splice, error)

var errNoEntry = errors.New("no entry")

func onEntry(do func(edit.Entry) ([]edit.Splice, error)) operation {
	return func(key source.Text) ([]edit.Splice, error) {
		if entry, ok := edit.EntryOf(key); ok {
			return do(entry)
		}
		return nil, errNoEntry
	}
}

var operations = map[string]operation{
	"word":    func(word source.Text) ([]edit.Splice, error) { return edit.RemoveWords([]source.Text{word}) },
	"part":    edit.RemovePart,
	"insert":  func(word source.Text) ([]edit.Splice, error) { return edit.InsertWord("--n=a,b", word) },
	"value":   func(old source.Text) ([]edit.Splice, error) { return edit.ReplaceValue(old, "true") },
	"spaced":  func(old source.Text) ([]edit.Splice, error) { return edit.ReplaceValue(old, "a b") },
	"item":    func(item source.Text) ([]edit.Splice, error) { return edit.RemoveItem(item.Span()) },
	"entry":   onEntry(edit.Entry.Remove),
	"holder":  onEntry(edit.Entry.RemoveItem),
	"set":     onEntry(func(e edit.Entry) ([]edit.Splice, error) { return e.Set("no") }),
	"nest":    onEntry(func(e edit.Entry) ([]edit.Splice, error) { return e.Set(map[string]any{"x": []any{1}}) }),
	"sibling": onEntry(func(e edit.Entry) ([]edit.Splice, error) { return e.AddSibling("new", "1") }),
	"append":  onEntry(func(e edit.Entry) ([]edit.Splice, error) { return e.AddItem(map[string]any{"name": "b"}) }),
	"list":    onEntry(func(e edit.Entry) ([]edit.Splice, error) { return edit.MapToList([]edit.Entry{e}) }),
}

// refused is the wanted text of an edit that must not be made.
const refused = "refused"

// Each text has the operation's argument between ‹ and ›.
var cases = []struct{ operation, text, want string }{
	{"word", "k ‹--a› --b", "k --b"},
	{"item", "a:\n- b:\n- ‹c›\n", "a:\n- b:\n"},
	{"word", `k --b "‹--a›"`, "k --b"},
	{"word", `A="‹--a›"`, `A=""`},
	{"word", `A = '‹--a›'`, `A = ''`},
	{"word", `k --b= "‹--a›"`, "k --b="},
	{"word", "Environment=A=‹--a› B=1", "Environment=A= B=1"},
	{"word", "flags: ‹--a›\n", "flags: \"\"\n"},
	{"word", "k \\\r\n  ‹--a›\r\nB=1\r\n", "k\r\nB=1\r\n"},
	{"word", "k \\\n# c\n  ‹--a›", "k\n# c"},
	{"word", "A=\"--b\n  ‹--a›\"\n", "A=\"--b\"\n"},
	{"word", "k \\\n{% if x %}\n  ‹--a›\n{% endif %}\nB=1", "k \\\n{% if x %}\n\n{% endif %}\nB=1"},
	{"word", "k {% if x %}‹--a›{% endif %}", "k {% if x %}{% endif %}"},
	{"word", "k ‹--a=›{{ x }}", refused},
	{"word", "A=(‹--a› --b)", "A=(--b)"},
	{"word", "args:\n- ‹--a›\nenv: []\n", "args: []\nenv: []\n"},
	{"word", "args:\n- ‹--a›\n{{ more }}\n", "args:\n{{ more }}\n"},
	{"word", "[k, # c\n  '‹--a›']", "[k # c\n  ]"},
	{"part", "--g=‹a›, b", "--g=b"},
	{"part", "--g=a,\\\n‹b› --c", "--g=a --c"},
	{"part", "--g=‹a›, --c", "--g= --c"},
	{"part", "gates:\n- ‹a›\n- b\n", "gates:\n- b\n"},
	{"part", "--g={{ '‹a›' }}", refused},
	{"insert", "k ‹--a›", "k --n=a,b --a"},
	{"insert", "k \\\n  ‹--a›", "k \\\n  --n=a,b \\\n  --a"},
	{"insert", "- k\n- '‹--a›'", "- k\n- '--n=a,b'\n- '--a'"},
	{"insert", "[k, ‹--a›]", `[k, "--n=a,b", --a]`},
	{"value", "- --a=‹b›", "- --a=true"},
	{"value", "- ‹b›", `- "true"`},
	{"value", "value: '‹b›'", "value: 'true'"},
	{"spaced", "k --a=‹b›", refused},
	{"item", "a:\n- x\n- ‹y› # c\nb: 1", "a:\n- x\n# c\nb: 1"},
	{"item", "a: [‹x›, y]", "a: [y]"},
	{"entry", "‹a›:\n- x\n- y: 1\n\n# c\nb: 1\n", "\n# c\nb: 1\n"},
	{"entry", "m: # c\n  ‹a›: '#1'\nb: 1\n", "m: {} # c\nb: 1\n"},
	{"entry", "- ‹a›: 1 # c\n  b: 2\n", "# c\n- b: 2\n"},
	{"entry", `{"b": 1, "‹a›": {"x": "},"}}`, `{"b": 1}`},
	{"entry", "‹a›:\n{% if x %}\n  b: 1\n{% endif %}\n", refused},
	{"entry", "k ‹a›: 1", refused},
	{"holder", "- value: 1\n  ‹name›: a\n- name: b\n", "- name: b\n"},
	{"holder", "l:\n-\n  ‹name›: a\n", "l: []\n"},
	{"holder", "[{name: b}, {value: 1, ‹name›: a}]", "[{name: b}]"},
	{"holder", "m:\n  ‹name›: a\n", refused},
	{"set", "‹a›: x # c", `a: "no" # c`},
	{"set", "‹a›: 'x'", "a: 'no'"},
	{"set", "‹a›: {{ x }}", refused},
	{"nest", "  ‹a›: {}\r\n", "  a:\r\n    x:\r\n    - 1\r\n"},
	{"nest", "{‹a›: 1}", `{a: {"x": [1]}}`},
	{"sibling", "- ‹a›: |\n    x\n    # y\n- b", "- a: |\n    x\n    # y\n  new: \"1\"\n- b"},
	{"sibling", "{\n  \"‹a›\": 1\n}", "{\n  \"a\": 1,\n  \"new\": \"1\"\n}"},
	{"sibling", "{% if x %}\n‹a›: 1\n{% endif %}", refused},
	{"append", "  - ‹name›: a\n    value: 1\nb: 1", "  - name: a\n    value: 1\n  - name: b\nb: 1"},
	{"append", "[{‹name›: a}]", `[{name: a}, {"name": "b"}]`},
	{"list", "m:\n  ‹a›: \"x\n   y\"\n", "m:\n  - name: a\n    value: \"x\n     y\"\n"},
	{"list", "{‹a›: x,}", "[{name: a, value: x},]"},
}

// argument returns the marked part of a text, in a file without the marks.
func argument(marked string) (source.Text, bool) {
	before, rest, _ := strings.Cut(marked, "‹")
	inside, after, found := strings.Cut(rest, "›")
	file := &source.File{Path: "file", Content: before + inside + after}
	return file.Text().Slice(len(before), len(before)+len(inside)), found
}

func apply(t *testing.T, do operation, text source.Text) string {
	t.Helper()
	splices, err := do(text)
	if err == nil {
		splices, err = edit.Tidy(splices)
	}
	for _, splice := range splices {
		sourcetest.Inside(t, splice.Span)
	}
	var batch edit.Batch
	if err != nil || len(splices) == 0 || !batch.Add(splices) {
		return refused
	}
	return batch.Apply()[0].Content
}

func TestEdits(t *testing.T) {
	for _, c := range cases {
		text, _ := argument(c.text)
		if got := apply(t, operations[c.operation], text); got != c.want {
			t.Errorf("%s in %q:\ngot  %q\nwant %q", c.operation, c.text, got, c.want)
		}
	}
}

func TestBatchTakesOnlyWhatDoesNotTouch(t *testing.T) {
	documents, _ := yaml.Parse(sourcetest.Text("file", "m: {a: 1, b: 2}\no:\n  c: 3\n"))
	flow, last := documents[0].Get("m").Entries, documents[0].Entries[1]
	var batch edit.Batch
	for i, step := range []struct {
		operation string
		key       source.Text
		taken     bool
	}{
		{"entry", flow[0].Key, true},
		{"entry", flow[0].Key, true},
		{"entry", flow[1].Key, false},
		{"sibling", last.Key, true},
		{"sibling", last.Value.Entries[0].Key, true},
	} {
		if splices, err := operations[step.operation](step.key); err != nil || batch.Add(splices) != step.taken {
			t.Errorf("step %d: %v, or taken is not %t", i, err, step.taken)
		}
	}
	if got, want := batch.Apply()[0].Content, "m: {b: 2}\no:\n  c: 3\n  new: \"1\"\nnew: \"1\"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzEdits(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, marked string) {
		if text, ok := argument(marked); ok {
			for _, do := range operations {
				apply(t, do, text)
			}
		}
	})
}
