package engine_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/report"
)

var update = flag.Bool("update", false, "rewrite the expected patches in testdata")

// The files of a fix case that are not part of its tree. Each has the patch, and then what was not
// fixed. The second is left out if it would be the same.
const (
	wantSafe   = "want/safe"
	wantUnsafe = "want/unsafe"
)

// fixCase is an archive in testdata/fix. Its header may have a line "version: 1.NN".
type fixCase struct {
	name    string
	archive *txtar.Archive
	tree    fstest.MapFS
	options engine.Options
}

func fixCases(t *testing.T) []fixCase {
	t.Helper()
	names, err := filepath.Glob("testdata/fix/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no cases", err)
	}
	var cases []fixCase
	for _, name := range names {
		cases = append(cases, readFixCase(t, strings.TrimSuffix(filepath.Base(name), ".txtar")))
	}
	return cases
}

func fixCasePath(name string) string { return "testdata/fix/" + name + ".txtar" }

func readFixCase(t *testing.T, name string) fixCase {
	t.Helper()
	archive, err := txtar.ParseFile(fixCasePath(name))
	if err != nil {
		t.Fatal(err)
	}
	c := fixCase{name: name, archive: archive, tree: fstest.MapFS{}}
	if version := regexp.MustCompile(`(?m)^version: (.*)`).FindSubmatch(archive.Comment); version != nil {
		c.options.KubeVersion = string(version[1])
	}
	for _, file := range archive.Files {
		if file.Name != wantSafe && file.Name != wantUnsafe {
			c.tree[file.Name] = &fstest.MapFile{Data: file.Data}
		}
	}
	return c
}

// fixTree returns the fixed tree, and fails unless fixing that again changes nothing.
func fixTree(t interface {
	Helper()
	Fatalf(string, ...any)
}, tree fstest.MapFS, o engine.Options, unsafe bool) (fstest.MapFS, *engine.Fixes) {
	t.Helper()
	fixes, err := engine.Fix(context.Background(), tree, o, unsafe)
	if err != nil {
		t.Fatalf("%v", err)
	}
	fixed := maps.Clone(tree)
	for _, file := range fixes.Files {
		if !bytes.Equal(file.Old, tree[file.Path].Data) {
			t.Fatalf("%s was read as %q", file.Path, file.Old)
		}
		fixed[file.Path] = &fstest.MapFile{Data: file.New}
	}
	again, err := engine.Fix(context.Background(), fixed, o, unsafe)
	if err != nil || len(again.Files) > 0 || again.Before.Summary != fixes.After.Summary {
		t.Fatalf("a second run is not quiet: %v\n%s\n%s", err, describeFixes(fixes), describeFixes(again))
	}
	return fixed, fixes
}

func describeFixes(fixes *engine.Fixes) string {
	var text strings.Builder
	_ = report.Patch(&text, fixes.Files, report.Options{})
	_ = report.NotFixed(&text, fixes, report.Options{})
	fmt.Fprintf(&text, "errors: %d, then %d\n", fixes.Before.Summary.Errors, fixes.After.Summary.Errors)
	return text.String()
}

func TestFixCases(t *testing.T) {
	for _, c := range fixCases(t) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			_, safe := fixTree(t, c.tree, c.options, false)
			_, unsafe := fixTree(t, c.tree, c.options, true)
			got := &txtar.Archive{Comment: c.archive.Comment}
			got.Files = slices.DeleteFunc(slices.Clone(c.archive.Files), func(f txtar.File) bool { return c.tree[f.Name] == nil })
			got.Files = append(got.Files, txtar.File{Name: wantSafe, Data: []byte(describeFixes(safe))})
			if describeFixes(unsafe) != describeFixes(safe) {
				got.Files = append(got.Files, txtar.File{Name: wantUnsafe, Data: []byte(describeFixes(unsafe))})
			}
			if *update {
				if err := os.WriteFile(fixCasePath(c.name), txtar.Format(got), 0o666); err != nil {
					t.Fatal(err)
				}
			} else if !bytes.Equal(txtar.Format(got), txtar.Format(c.archive)) {
				t.Errorf("got, safe:\n%s\nunsafe:\n%s", describeFixes(safe), describeFixes(unsafe))
			}
		})
	}
}

func TestFixKeepsLineEndsAndEncoding(t *testing.T) {
	windows := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")) }
	forms := map[string]func([]byte) []byte{
		"CRLF":              windows,
		"no final line end": func(data []byte) []byte { return bytes.TrimSuffix(data, []byte("\n")) },
		"byte order mark":   func(data []byte) []byte { return append([]byte("\ufeff"), data...) },
		"UTF-16": func(data []byte) []byte {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(windows(data))
			return wide
		},
	}
	for _, name := range []string{"comments", "migrate", "move", "pods", "units"} {
		c := readFixCase(t, name)
		want, _ := fixTree(t, c.tree, c.options, false)
		for form, save := range forms {
			// systemd reads neither a mark, nor a continuation before CRLF in an environment file.
			saved := func(path string, data []byte) []byte {
				if strings.HasSuffix(path, ".yaml") || form == "no final line end" || form == "CRLF" && strings.HasSuffix(path, ".service") {
					return save(data)
				}
				return data
			}
			tree := fstest.MapFS{}
			for path, file := range c.tree {
				tree[path] = &fstest.MapFile{Data: saved(path, file.Data)}
			}
			got, _ := fixTree(t, tree, c.options, false)
			for path, file := range want {
				if !bytes.Equal(got[path].Data, saved(path, file.Data)) {
					t.Errorf("%s, %s: %s became %q", name, form, path, got[path].Data)
				}
			}
		}
	}
}

// TestRemedies applies each finding's edits as a consumer of SARIF would, by line and code point.
func TestRemedies(t *testing.T) {
	c := readFixCase(t, "node-1.23")
	before, err := engine.Check(t.Context(), c.tree, c.options)
	if err != nil {
		t.Fatal(err)
	}
	applied := 0
	for _, f := range before.Findings {
		if f.Fix == nil {
			continue
		}
		applied++
		tree := maps.Clone(c.tree)
		for _, e := range slices.Backward(f.Fix.Edits) {
			text, l := string(tree[e.Location.Path].Data), e.Location
			tree[l.Path] = &fstest.MapFile{Data: []byte(text[:offset(text, l.Line, l.Column)] + e.Text + text[offset(text, l.EndLine, l.EndColumn):])}
		}
		after, err := engine.Check(t.Context(), tree, c.options)
		if err != nil || slices.ContainsFunc(after.Findings, func(left engine.Finding) bool { return left.Fingerprint == f.Fingerprint }) {
			t.Errorf("%s is left: %v", f.Message, err)
		}
	}
	if applied < 10 {
		t.Errorf("only %d findings have a remedy", applied)
	}
}

func offset(text string, line, column int) int {
	lines := strings.SplitAfter(text, "\n")
	return len(strings.Join(lines[:line-1], "")) + len(string([]rune(lines[line-1])[:column-1]))
}

func TestRemedyShowsNoSecret(t *testing.T) {
	const token = "abcdef.0123456789abcdef"
	result, err := engine.Check(t.Context(), fstest.MapFS{
		"kubelet.service": {Data: []byte("[Service]\nExecStart=/bin/kubelet --config=/kubelet.yaml --manifest-url=https://u:" + token + "@example.com/\n")},
		"kubelet.yaml":    {Data: []byte("apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n")},
	}, engine.Options{KubeVersion: "1.34"})
	if err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(result.Findings, func(f engine.Finding) bool { return f.Rule == "deprecated-flag" })
	if fix := result.Findings[at].Fix; fix == nil || fix.Edits != nil {
		t.Errorf("got %+v, want a remedy without edits", fix)
	}
}

func ExampleFix() {
	fsys := fstest.MapFS{"etc/default/kubelet": {Data: []byte("KUBELET_EXTRA_ARGS=\"--network-plugin=cni --v=2\"\n")}}
	fixes, err := engine.Fix(context.Background(), fsys, engine.Options{KubeVersion: "1.34"}, false)
	if err != nil {
		panic(err)
	}
	for _, file := range fixes.Files {
		fmt.Printf("%s: %s", file.Path, file.New)
	}
	// Output: etc/default/kubelet: KUBELET_EXTRA_ARGS="--v=2"
}
