// Package templatetest helps to test the front ends of templates.
package templatetest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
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

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

// Tree holds files in memory. Each is relevant, unless its path has the word "unrelated".
type Tree struct {
	paths []string
	files map[string]*source.File
}

// Huge is the content of a file that is too large to be read.
const Huge = "HUGE\n"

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
	if t.files[path].Content == Huge {
		return nil, errors.New("it is too large")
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
		for _, cluster := range project.Clusters() {
			if cluster.Nodes != nil {
				for _, node := range cluster.Nodes(target) {
					all.Add(onHosts(node.Explore(true, func(template.Variant) {}), node.Hosts))
				}
			}
			if cluster.Render != nil {
				all.Add(cluster.Render(target))
			}
		}
	}
	outputs := slices.Clone(all.Baseline)
	for _, variant := range all.Variants {
		outputs = append(outputs, variant.Outputs...)
	}
	for _, output := range outputs {
		for i := range min(output.Text.Len(), 1000) {
			sourcetest.Inside(tb, output.Text.Slice(i, i+1).Span())
		}
		for _, branch := range output.Branches {
			sourcetest.Inside(tb, branch.Span)
		}
	}
	for _, note := range all.Unchecked {
		sourcetest.Inside(tb, note.Span)
	}
	return all
}

// onHosts puts the names of some hosts before the install paths of their baseline, as in "a,b:/etc/x".
func onHosts(rendering template.Rendering, hosts []string) template.Rendering {
	rendering.Baseline = slices.Clone(rendering.Baseline)
	for i, output := range rendering.Baseline {
		if len(hosts) > 0 {
			rendering.Baseline[i].Install = strings.Join(hosts, ",") + ":" + cmp.Or(output.Install, string(output.Component), output.Name)
		}
	}
	return rendering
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
		describe("when "+variant.Condition.String()+": ", variant.Outputs)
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

// ExpectUnchecked fails the test unless a rendering leaves exactly some files unchecked. Each is given as
// "KIND PATH:LINE", where the kind is "refused" by its own tool, "limit" or "unevaluated". A whole file has line 1.
func ExpectUnchecked(tb testing.TB, rendering template.Rendering, want ...string) {
	tb.Helper()
	var got []string
	for _, reason := range rendering.Unchecked {
		kind := "refused"
		if reason.Limit {
			kind = "limit"
		} else if reason.Unevaluated {
			kind = "unevaluated"
		}
		line, _ := reason.Span.File.Position(reason.Span.Start)
		got = append(got, fmt.Sprintf("%s %s:%d", kind, reason.Span.File.Path, line))
	}
	if got = slices.Compact(got); !slices.Equal(got, slices.DeleteFunc(want, func(s string) bool { return s == "" })) {
		tb.Errorf("got %q, want %q:\n%s", got, want, strings.Join(Describe(rendering), "\n"))
	}
}

// Mutations returns the texts that one slip of the hand makes of a text: each lacks a word, a sign or a line, or has it twice.
func Mutations(text string) (all []string) {
	for _, unit := range []string{`\w+|\S`, `.*\n`} {
		for _, at := range regexp.MustCompile(unit).FindAllStringIndex(text, -1) {
			all = append(all, text[:at[0]]+text[at[1]:], text[:at[1]]+text[at[0]:])
		}
	}
	return all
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
func ByRuby(tb testing.TB, script string, inputs []string) []string {
	tb.Helper()
	return By(tb, []string{Oracle(tb, "ruby"), "-W0", "-Eutf-8", "-e", script}, inputs)
}

// By is ByRuby for any command.
func By(tb testing.TB, words, inputs []string) (outputs []string) {
	tb.Helper()
	input, err := json.Marshal(inputs)
	if err != nil {
		tb.Fatal(err)
	}
	command := exec.CommandContext(tb.Context(), words[0], words[1:]...)
	command.Stdin, command.Stderr = bytes.NewReader(input), tb.Output()
	output, err := command.Output()
	if err != nil {
		tb.Fatal(err)
	}
	if err := json.Unmarshal(output, &outputs); err != nil || len(outputs) != len(inputs) {
		tb.Fatalf("%s wrote %s: %v", words[0], output, err)
	}
	return outputs
}

// CompareRefusals fails the test if kubevet finds a fault in a text that the real program accepts,
// or in fewer than a share of those that it refuses. A verdict is empty for a text that is accepted.
func CompareRefusals(tb testing.TB, texts, verdicts []string, share float64, read func(source.Text) *source.Error) {
	tb.Helper()
	refused, found := 0, 0
	for i, text := range texts {
		fault := read(source.NewFile("mutated", []byte(text)).Text())
		switch certain := fault != nil && fault.IsFault(); {
		case verdicts[i] == "" && certain:
			line, _ := fault.Span.File.Position(fault.Span.Start)
			tb.Errorf("false error %q on line %d of:\n%s", fault.Message, line, text)
		case certain:
			refused, found = refused+1, found+1
		case verdicts[i] != "":
			refused++
		}
	}
	tb.Logf("of %d texts, the real program refuses %d, and kubevet %d of those", len(texts), refused, found)
	if float64(found) < share*float64(refused) {
		tb.Errorf("that is less than %.0f%%", 100*share)
	}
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

// Signs returns the filter of all front ends.
func (*Tree) Signs() *signs.Filter { return all.FrontEnds().Filter }
