package yaml

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	reference "sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// corners are texts on which YAML parsers part ways.
var corners = []string{
	"a: 1\n\t\nb: 2", "a: 'x'\n\t\nb: 2", "# c\n\t# d\na: 1", "a:\n-\tb", "a:\t1\t# c", "a: |\n  x\n\t\nb: 1",
	"a: &b.c 1", `a: "\/"`, `a: "x"# c`, "a: {b: -}", "a: [::1]", "a: [h?q]", "a: [b:c, d:]", "---# c\na: 1", "a: 1\n---# c\n",
	"%YAML 1.2\n---\na: 1", "a: ! 1\nb: &c ! no\nd: !", "~: 1", "a: .inf\na: 1", "1.23456789: a", ".inf: a", "18446744073709551615: a",
	"  a: 1\nb: c\nd: \"", "[a]\nb: @", "a: !!int x", "a: !!binary /w==", "&m <<: {a: 1}", "'<<': 1", "---\n---\na: 1",
	`{"a": "\/\ud83d\ude00\ud83d", "b": [1.0, -0, 1e2, {}], "c": null}`, `{"a": 1,}`, "{a: 1}", "\t{\"a\"\n: 1}", `{"a": 1} # c`,
}

// FuzzAgainstKubernetes holds the reader of components' files against the
// libraries that they use, for validity and for values.
func FuzzAgainstKubernetes(f *testing.F) {
	for _, sample := range slices.Concat(corners, samples) {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, content string) { compareWithKubernetes(t, content) })
}

// TestSplicedTextsMatchKubernetes puts YAML's own marks into the samples, which a fuzzer is slow to do.
func TestSplicedTextsMatchKubernetes(t *testing.T) {
	marks := []string{"\t", "\n", "\r\n", " ", "  ", "#", " # c\n", ":", ": ", "- ", "? ", ",", "[", "]", "{", "}", `"`, "'", `\`, "&a ", "*a", "! ", "|", ">", "\n---\n", "\n...\n", "<<: "}
	texts := slices.Concat(corners, samples)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := texts[random.IntN(len(texts))]
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text) + 1)
			text = text[:at] + marks[random.IntN(len(marks))] + text[min(at+random.IntN(2), len(text)):]
		}
		compareWithKubernetes(t, text)
	}
}

// TestSuiteMatchesKubernetes reads the data branch of the public YAML test suite, from the folder in KUBEVET_YAML_SUITE.
func TestSuiteMatchesKubernetes(t *testing.T) {
	folder := os.Getenv("KUBEVET_YAML_SUITE")
	if folder == "" {
		t.Skip("KUBEVET_YAML_SUITE is not set")
	}
	suite := os.DirFS(folder)
	inputs, err := doublestar.Glob(suite, "**/in.yaml", doublestar.WithNoFollow())
	if err != nil || len(inputs) == 0 {
		t.Fatalf("found %d inputs: %v", len(inputs), err)
	}
	for _, name := range inputs {
		content, err := fs.ReadFile(suite, name)
		if err != nil {
			t.Fatal(err)
		}
		// After a byte order mark, a text that starts with { is YAML too.
		for _, mark := range []source.Mark{source.NoMark, source.UTF8} {
			if !compareWithKubernetes(t, string(mark)+string(content)) {
				t.Errorf("%s was not compared", name)
			}
		}
	}
	t.Logf("compared %d inputs", len(inputs))
}

// compareWithKubernetes reports false for a text that is past a limit, has holes or is not UTF-8.
func compareWithKubernetes(t *testing.T, content string) bool {
	t.Helper()
	file := source.NewFile("test.yaml", []byte(content))
	text, reader := file.Text(), Component.After(file.Mark)
	if !text.Known() || file.Mark == source.UTF16LE || file.Mark == source.UTF16BE {
		return false
	}
	node, err := reader.ParseDocument(firstDocument(reader.Split(text)))
	if err != nil && !err.IsFault() {
		return false
	}
	want, refusal := kubernetesValue(content)
	if _, fault := checkWithV2(content); fault != nil && fault.encoding && err == nil && refusal != nil {
		// Kubernetes decodes characters a block at a time, so it may meet a bad one in a later document.
		node = nil
		_, err = reader.Parse(text)
	}
	if err != nil && reflect.DeepEqual(want, []any{}) {
		// Kubernetes' parser takes "[]: 1" for an empty list, which no component accepts either.
		return true
	}
	if (err == nil) != (refusal == nil) {
		t.Fatalf("%q: kubevet says %v, and Kubernetes %v", content, err, refusal)
	}
	if got := decoded([]byte(show(node))); !hasRepeatedKeys(node) && !reflect.DeepEqual(got, want) {
		t.Fatalf("%q gave %s, want %v", content, show(node), want)
	}
	return true
}

// firstDocument passes over the comments above the first separator.
func firstDocument(parts []source.Text) source.Text {
	if node, err := Component.ParseDocument(parts[0]); len(parts) > 1 && node == nil && err == nil && IsBlank(parts[0].String()) {
		return parts[1]
	}
	return parts[0]
}

// kubernetesValue decodes a file as a component does, but into no particular type.
func kubernetesValue(content string) (_ any, err error) {
	data := []byte(content)
	if !strings.HasPrefix(strings.TrimSpace(content), "{") {
		if data, err = reference.YAMLToJSON(data); err != nil {
			return nil, err
		}
	}
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	return decoded(data), nil
}

// decoded keeps numbers as they are written, so that 100 and 100.0 differ.
func decoded(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	return value
}

// hasRepeatedKeys reports a document without one right value: of the keys 1 and "1" Kubernetes keeps
// either, and what a repeated key does in JSON depends on the type that it is decoded into.
func hasRepeatedKeys(node *Node) bool {
	for _, entry := range node.Members() {
		if len(entry.Shadowed) > 0 || hasRepeatedKeys(entry.Value) {
			return true
		}
	}
	return slices.ContainsFunc(node.Elements(), hasRepeatedKeys)
}
