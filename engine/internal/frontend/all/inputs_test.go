package all_test

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

// A mark stands before the first character of a finding: «error», «warning» or «unchecked».
var mark = regexp.MustCompile(`«(\w+)»`)

// unmark returns a file without its marks, and the findings that they ask for.
func unmark(file txtar.File) (content string, want []string) {
	for i, line := range slices.Collect(strings.Lines(string(file.Data))) {
		for at := mark.FindStringSubmatchIndex(line); at != nil; at = mark.FindStringSubmatchIndex(line) {
			want = append(want, fmt.Sprintf("%s:%d:%d %s", file.Name, i+1, utf8.RuneCountInString(line[:at[0]])+1, line[at[2]:at[3]]))
			line = line[:at[0]] + line[at[1]:]
		}
		content += line
	}
	return content, want
}

// savedAs holds the ways in which editors save YAML and JSON.
var savedAs = map[string]func(string) string{
	"plain":      func(s string) string { return s },
	"crlf":       func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"bom":        func(s string) string { return "\uFEFF" + s },
	"no-newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	"utf-16": func(s string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return encoded
	},
}

// TestInputs checks the trees in testdata on 1.34. Every error and unchecked file must be marked; a warning may be.
func TestInputs(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d trees: %v", len(names), err)
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for form, save := range savedAs {
			t.Run(filepath.Base(name)+"/"+form, func(t *testing.T) { checkTree(t, archive, save) })
		}
	}
}

func checkTree(t *testing.T, archive *txtar.Archive, save func(string) string) {
	t.Helper()
	tree := fstest.MapFS{}
	var want []string
	for _, file := range archive.Files {
		content, marks := unmark(file)
		if extension := path.Ext(file.Name); extension == ".yaml" || extension == ".json" {
			content = save(content)
		}
		tree[file.Name], want = &fstest.MapFile{Data: []byte(content)}, append(want, marks...)
	}
	result, err := engine.Check(t.Context(), tree, engine.Options{KubeVersion: "1.34"})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]bool{}
	for _, f := range result.Findings {
		sort := f.Level.String()
		if f.Rule == engine.UncheckedFile {
			sort = "unchecked"
		}
		if strings.Contains(f.Message, "UTF-16, which kubeadm") {
			// kubeadm refuses such a file, and kubevet reads it all the same.
			continue
		}
		place := fmt.Sprintf("%s:%d:%d %s", f.Location.Path, f.Location.Line, f.Location.Column, sort)
		if got[place] = true; (f.Level == rules.Error || sort == "unchecked") && !slices.Contains(want, place) {
			t.Errorf("unwanted %s: %s", place, f.Message)
		}
	}
	for _, place := range want {
		if !got[place] {
			t.Errorf("missing %s", place)
		}
	}
}
