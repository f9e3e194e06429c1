// Package templatetest helps to test the front ends of templates.
package templatetest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/engine/internal/source/sourcetest"
	"github.com/kubevet/kubevet/engine/internal/template"
)

// Tree holds files in memory. Each is relevant, unless its path has the word "unrelated".
type Tree struct {
	paths []string
	files map[string]*source.File
}

// NewTree returns a tree of the given contents.
func NewTree(contents map[string]string) *Tree {
	t := &Tree{paths: slices.Sorted(maps.Keys(contents)), files: map[string]*source.File{}}
	for name, content := range contents {
		t.files[name] = source.NewFile(name, []byte(content))
	}
	return t
}

// Archive returns the tree that a txtar archive describes.
func Archive(archive string) *Tree {
	contents := map[string]string{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		contents[file.Name] = string(file.Data)
	}
	return NewTree(contents)
}

// Paths implements [template.Tree].
func (t *Tree) Paths() []string { return t.paths }

// Read implements [template.Tree].
func (t *Tree) Read(path string) (*source.File, error) {
	if t.files[path] == nil {
		return nil, fs.ErrNotExist
	}
	return t.files[path], nil
}

// Relevant implements [template.Tree].
func (t *Tree) Relevant(path string) bool {
	return t.files[path] != nil && !strings.Contains(path, "unrelated")
}

// Render returns what all the projects produce. It fails the test if a span lies outside its file.
func Render(tb testing.TB, projects []template.Project, target catalog.Minor) (all template.Rendering) {
	tb.Helper()
	for _, project := range projects {
		all.Add(project.Render(target))
	}
	outputs := slices.Clone(all.Baseline)
	for _, variant := range all.Variants {
		outputs = append(outputs, variant.Outputs...)
	}
	for _, output := range outputs {
		for i := range min(output.Text.Len(), 1000) {
			sourcetest.Inside(tb, output.Text.Slice(i, i+1).Span())
		}
		for _, branch := range output.Condition {
			sourcetest.Inside(tb, branch.Span)
		}
	}
	for _, note := range all.Unchecked {
		sourcetest.Inside(tb, note.Span)
	}
	return all
}

// Describe gives a line for each output, as "when CONDITION: PLACE: TEXT" with
// "|" for the text's line ends, and one for each file that is not checked.
func Describe(rendering template.Rendering) (lines []string) {
	describe := func(prefix string, outputs []template.Output) {
		for _, output := range outputs {
			text := strings.ReplaceAll(strings.TrimSuffix(source.Display(output.Text.String()), "\n"), "\n", "|")
			place := cmp.Or(output.Install, string(output.Component), output.Name)
			lines = append(lines, fmt.Sprintf("%s%s: %s", prefix, source.Display(place), text))
		}
	}
	describe("", rendering.Baseline)
	for _, variant := range rendering.Variants {
		describe("when "+variant.Condition+": ", variant.Outputs)
	}
	for _, note := range rendering.Unchecked {
		lines = append(lines, "unchecked "+note.Span.File.Path+": "+note.Message)
	}
	return lines
}

// Expect fails the test unless a rendering has exactly the lines that [Describe] gives.
func Expect(tb testing.TB, rendering template.Rendering, want ...string) {
	tb.Helper()
	if got := Describe(rendering); !slices.Equal(got, want) {
		tb.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// Oracle returns the path of a real program to compare with. It skips the test unless KUBEVET_ORACLES is 1.
func Oracle(tb testing.TB, program string) string {
	tb.Helper()
	if os.Getenv("KUBEVET_ORACLES") != "1" {
		tb.Skipf("set KUBEVET_ORACLES=1 to compare with %s", program)
	}
	found, err := exec.LookPath(program)
	if err != nil {
		tb.Fatal(err)
	}
	return found
}

// ByRuby runs a Ruby script that reads a JSON list of strings, and writes one as long.
func ByRuby(tb testing.TB, script string, inputs []string) (outputs []string) {
	tb.Helper()
	input, err := json.Marshal(inputs)
	if err != nil {
		tb.Fatal(err)
	}
	command := exec.CommandContext(tb.Context(), Oracle(tb, "ruby"), "-W0", "-Eutf-8", "-e", script)
	command.Stdin, command.Stderr = bytes.NewReader(input), tb.Output()
	output, err := command.Output()
	if err != nil {
		tb.Fatal(err)
	}
	if err := json.Unmarshal(output, &outputs); err != nil || len(outputs) != len(inputs) {
		tb.Fatalf("Ruby wrote %s: %v", output, err)
	}
	return outputs
}

// QuotedNames returns the strings in the current package's source that could name a function or method.
func QuotedNames(tb testing.TB) (names []string) {
	tb.Helper()
	files, _ := filepath.Glob("*.go")
	pattern := regexp.MustCompile(`"([A-Za-z]\w*[?!]?)"`)
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
		content, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		for _, match := range pattern.FindAllSubmatch(content, -1) {
			names = append(names, string(match[1]))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
