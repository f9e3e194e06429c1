package yaml

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// textOf makes a file's text in which each § is a hole.
func textOf(content string) source.Text {
	text := source.NewFile("test.yaml", []byte(content)).Text()
	var b source.Builder
	for {
		at := strings.Index(text.String(), "§")
		if at < 0 {
			b.Write(text)
			return b.Text()
		}
		b.Write(text.Slice(0, at))
		b.Write(source.Hole("h", text.Slice(at, at+len("§")).Span()))
		text = text.From(at + len("§"))
	}
}

func mustParse(t *testing.T, content string) *Node {
	t.Helper()
	nodes, err := Parse(textOf(content))
	if err != nil || len(nodes) != 1 {
		t.Fatalf("Parse(%q) gave %d documents and %v", content, len(nodes), err)
	}
	return nodes[0]
}

// show writes a node as JSON, with ? for an unknown value and ... in what is open.
func show(n *Node) string {
	var parts []string
	for _, entry := range n.Members() {
		parts = append(parts, quote(entry.Key.String())+":"+show(entry.Value))
	}
	for _, item := range n.Elements() {
		parts = append(parts, show(item))
	}
	if n != nil && n.Open {
		parts = append(parts, "...")
	}
	switch {
	case n == nil || n.Kind == Null:
		return "null"
	case n.Kind == Map:
		return "{" + strings.Join(parts, ",") + "}"
	case n.Kind == List:
		return "[" + strings.Join(parts, ",") + "]"
	case n.Kind == Unknown:
		return "?"
	case n.Kind == String:
		return quote(source.Display(n.String()))
	}
	return n.String()
}

func quote(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

var samples = []string{
	"a: [y, N, yes, No, ON, off, True, tRue, ~, null, Null, '', nil]",
	"a: [0, -0, +1, 010, 0o10, 0x1F, 0b11, 1_000, 08, 1.0, 1.50, .5, 1e3, 1e30, 9223372036854775808, 1:30]",
	"a: [10.0.0.1, 2024-01-02, 5s, 100m, 1e, 1Gi, 15%, --v, ., 0x, _1, -_1]",
	"on: 1\n2: b\n1.5: c",
	"a: !!str 1\nb: !!int '2'\nc: !custom 3\nd: !!binary aGk=\ne: !!float 1\nf: !!str",
	"a: 1\nb: 2\na: 3",
	"base: &b {x: 1, z: 2}\nc:\n  x: 0\n  <<: *b\n  z: 3\nd:\n  <<: [{x: 5}, *b]",
	"a: one\n  two\n\n  three # c\nb: 'it''s\n  so'\nc: \"\\u00e9\\t\\\n   x \\\"\"",
	"a: |\n  x\n   y\n\n  z\nb: >-\n  p\n  q\n\n   r\nc: |+\n  k\n\nd: |\ne: |2\n    w",
	"a: |\r\n  x\r\n  y\r\nb: c\r\n",
	"{\n\t\"a\": [1, {\"b\":null}],\n\t\"c\": \"x/y\"\n}",
	"- &a x\n- *a\n- ? k\n  : v\n- [a: b, c]\n- {k, l: }\n-\n- &e\n- - z",
	"%YAML 1.1\n---\né: ü # ö\n",
	"a: 1\n...\nignored: [",
}

func TestExtents(t *testing.T) {
	for _, want := range []string{
		"x", "x y\n  z", `"q\"q"`, "'s''s'", "[1, [2] , ]", "{b: c # }\n }", "[]", "|\n  l\n  m", ">-\n  l\n  m", "|", "yes", "é",
	} {
		for _, before := range []string{"é: ", "é: &anchor ", "# ü\r\né:   "} {
			content := before + want + "\n\n# comment\nnext: 1\n"
			if got := mustParse(t, content).Get("é").Span().String(); got != want {
				t.Errorf("in %q the value is at %q", content, got)
			}
		}
	}
	root := mustParse(t, "a: &x\n  b: 1\n  c:\n  - 2\n  - 3 # d\ne: 4")
	if got, want := root.Get("a").Span().String(), "b: 1\n  c:\n  - 2\n  - 3"; got != want {
		t.Errorf("the map is at %q, want %q", got, want)
	}
}

func TestWordsInsideScalarsKeepTheirPlace(t *testing.T) {
	for _, content := range []string{
		"a: one\n  two WORD\n",
		"a: 'it''s\n\n  WORD'",
		"a: \"\\u00e9\\n\\\\ \\\n  \\ WORD\\n\"",
		"a: |\r\n  one\r\n\r\n    WORD\r\n",
		"a: >\n  one\n  two\n\n   three\n  WORD",
		"a: |\n  one\u2028  WORD\n",
	} {
		value := mustParse(t, content).Get("a").Value
		at := strings.Index(value.String(), "WORD")
		if got := value.Slice(at, at+4).Span(); got.Start != strings.Index(content, "WORD") || got.String() != "WORD" {
			t.Errorf("in %q the word is at %d: %q", content, got.Start, got)
		}
	}
}

func TestEmbeddedDocumentMapsToTheOuterFile(t *testing.T) {
	node := mustParse(t, "a: |\n  b: \"c:\\n  d: deep\"\n")
	for _, key := range []string{"a", "b"} {
		nodes, err := Parse(node.Get(key).Value)
		if err != nil {
			t.Fatal(err)
		}
		node = nodes[0]
	}
	if got := node.Get("c", "d").Span().String(); got != "deep" {
		t.Errorf("the value is at %q", got)
	}
}

func TestDuplicateKeys(t *testing.T) {
	var many strings.Builder
	for i := range 2 * minIndexedKeys {
		fmt.Fprintf(&many, "k%d: 0\n", i)
	}
	root := mustParse(t, "a: 1\n"+many.String()+"a: 2\na: 3\nm: {<<: {b: 1}, b: 2}")
	if entry, _ := root.Entry("a"); entry.Value.String() != "3" || len(entry.Shadowed) != 2 {
		t.Errorf("a is %s and shadows %d keys", entry.Value, len(entry.Shadowed))
	}
	if entry, _ := root.Get("m").Entry("b"); len(entry.Shadowed) != 0 || !entry.Merged {
		t.Errorf("the key that overrides a merged one is %+v", entry)
	}
}

func TestHoles(t *testing.T) {
	for content, want := range map[string]string{
		"a: §\nb: '§'\nc: x§":               `{"a":?,"b":"${h}","c":?}`,
		"a: 1\n§: 2":                        `{"a":1,...}`,
		"a: 1\n§\nb: 2":                     `{"a":1,"b":2,...}`,
		"§\na: 1":                           `{"a":1,...}`,
		"a:\n  §\nb: 2":                     `{"a":?,"b":2}`,
		"a:\n  §\n  c: 1\nb: 2":             `{"a":{"c":1,...},"b":2}`,
		"a:\n  - x\n  § # more\nb: {c: 1}":  `{"a":["x",...],"b":{"c":1}}`,
		"a:\n  b:\n    - x\n§\nc:\n  d: 1":  `{"a":{"b":["x",...],...},"c":{"d":1},...}`,
		"a: [x, §]\nb: {§}":                 `{"a":["x",?,...],"b":{...}}`,
		"{\n\"a\": 1,\n§\n\"b\": 2\n}":      `{"a":1,"b":2,...}`,
		"a: \"x\n  §\n  y\"":                `{"a":"x y ${h}"}`,
		"a: |\n  x\n§\n  y\nb: 1":           `{"a":"x\n${h}\ny\n","b":1}`,
		"- a: |\n    §\n  b: 1":             `[{"a":"${h}\n","b":1}]`,
		"a: |\n  x\n§\nb: 1":                `{"a":"x\n${h}\n","b":1,...}`,
		"a:\n  b: |\n    x\n  §\n  c: 1\n§": `{"a":{"b":"x\n","c":1,...},...}`,
		"a:§\nb: h:§\nc: 1":                 `{"a":?,"b":?,"c":1,...}`,
		"a:\n- 'x'§\nb: 1":                  `{"a":["x",...],"b":1,...}`,
		"a: §\n  b: 1":                      `{"a":{"b":1,...}}`,
		"<<: §\na: 1":                       `{"a":1,...}`,
		"§\n":                               `?`,
	} {
		if got := show(mustParse(t, content)); got != want {
			t.Errorf("%q gave %s, want %s", content, got, want)
		}
	}
}

func TestDocuments(t *testing.T) {
	nodes, err := Kubectl.Parse(textOf("---\n# none\n---#c\na: 1\n--- # d\nb: [\n---\r\nc: |\n  ---\n--- {d: 4}\n---"))
	var got []string
	for _, node := range nodes {
		got = append(got, show(node))
	}
	if want := `{"a":1} {"c":"---\n"} {"d":4}`; strings.Join(got, " ") != want || err == nil {
		t.Errorf("got %v and %v, want %s and an error", got, err, want)
	}
}

func TestErrors(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 [x, x]\n")
	for i := range 40 {
		fmt.Fprintf(&bomb, "a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for _, test := range []struct {
		content string
		line    int
		doubt   bool
	}{
		{"a: 1\nb: 2\n  c: 3\n", 3, false},
		{"a: 1\nb\nc: 3\n", 2, false},
		{"a: 1\nb: \"x\nc: 3\n", 2, false},
		{"a:\n\tb: 1\n", 2, false},
		{"a: 1\nb: *none\n", 2, false},
		{"a: 1\n# caf\xe9\n", 2, false},
		{"a: 1\nb: .inf\n", 2, false},
		{"a: 1\nb: {{ x }}\n", 2, false},
		{"a: &a\n  b: *a\n", 2, false},
		{"a: 1\n<<: x\n", 2, false},
		{"a: §\nb: 1\nc: 2\n  d: 3\n", 4, false},
		{"a: 1 # §\n# §\n  b: 2\n", 3, false},
		{"a: §\n\t\nb: 2\n", 2, false},
		{"a: ' #'§y\n", 1, true},
		{"a: 1\nb: 'x'§y\n", 2, true},
		{"a: x§\n  b: 1\n", 2, true},
		{"a: 1\r---\rb: 2\r", 1, true},
		{strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1), 1, true},
		{strings.Repeat("[", 20_000), 1, true},
		{"[" + strings.Repeat("1,", MaxMarks) + "]", 1, true},
		{bomb.String(), 10, true},
	} {
		_, err := Component.Parse(textOf(test.content))
		if err == nil {
			t.Errorf("%.40q parses", test.content)
			continue
		}
		if line, _ := err.Span.File.Position(err.Span.Start); line != test.line || err.IsFault() == test.doubt {
			t.Errorf("%.40q: %v on line %d, fault %t", test.content, err, line, err.IsFault())
		}
	}
}

func TestMerge(t *testing.T) {
	base := mustParse(t, "a: {b: 1, c: 2}\nd: [1]\ne: 1\nf: §")
	before := show(base)
	merged := Merge(base, mustParse(t, "a: {b: null, g: 3}\nd: [2]\ne: {h: null}\nf: {i: 1}\nj: null"))
	if got, want := show(merged), `{"a":{"c":2,"g":3},"d":[2],"e":{},"f":{"i":1,...}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if show(base) != before || merged.Get("a", "c") != base.Get("a", "c") {
		t.Error("the base was changed or copied")
	}
}

// FuzzParse holds every reader to places inside the file, also where there are holes.
func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Add("a: |\n§\n  x\nb:\n  §\nc: [§\n§\n]")
	f.Add(`{"a": §, "§": ["\/§", x?y],}`)
	f.Fuzz(func(t *testing.T, content string) {
		size := source.NewFile("", []byte(content)).Text().Len()
		for _, reader := range []Reader{Libyaml, Component, Kubeadm} {
			nodes, err := reader.Parse(textOf(content))
			for _, node := range nodes {
				checkSpans(t, node, size)
			}
			for _, err := range []*source.Error{err, reader.CheckSeparators(textOf(content))} {
				if err != nil {
					checkSpan(t, err.Span, size)
				}
			}
		}
	})
}

func checkSpans(t *testing.T, node *Node, size int) {
	t.Helper()
	checkSpan(t, node.Span(), size)
	checkSpan(t, node.Value.Span(), size)
	for _, entry := range node.Entries {
		checkSpan(t, entry.Key.Span(), size)
		checkSpans(t, entry.Value, size)
	}
	for _, item := range node.Items {
		checkSpans(t, item, size)
	}
}

func checkSpan(t *testing.T, span source.Span, size int) {
	t.Helper()
	if span.Start < 0 || span.Start > span.End || span.End > size {
		t.Fatalf("the span %d-%d is outside the file of %d bytes", span.Start, span.End, size)
	}
}

func BenchmarkParse(b *testing.B) {
	text := textOf("apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\naddress: 10.0.0.1\nmaxPods: 110\n" +
		"authentication:\n  anonymous:\n    enabled: false\n  x509:\n    clientCAFile: /etc/kubernetes/pki/ca.crt\n" +
		"clusterDNS:\n- 10.96.0.10\nkubeReserved:\n  cpu: 100m\n  memory: 1Gi\nrotateCertificates: true\n")
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse(text); err != nil {
			b.Fatal(err)
		}
	}
}
