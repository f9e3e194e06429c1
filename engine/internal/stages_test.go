package internal

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

const module = "github.com/kubevet/kubevet/"

// layers lists the stages from the bottom up. A stage may import itself and those of lower layers.
var layers = [][]string{
	{"rules"},
	{"base"},
	{"syntax", "catalog"},
	{"model"},
	{"input", "render", "frontend", "join"},
	{"judge"},
	{"pipeline"},
	{"present"},
	{"change"},
	{"engine"},
	{"testkit"},
}

// layerOf returns the index of a stage's layer, or -1.
func layerOf(stage string) int {
	return slices.IndexFunc(layers, func(stages []string) bool { return slices.Contains(stages, stage) })
}

// stageOf returns the stage of a folder of the repository, which is "" if it has none.
// It reports false for a folder that the order does not cover.
func stageOf(folder string) (stage string, covered bool) {
	top, _, _ := strings.Cut(folder, "/")
	rest, internal := strings.CutPrefix(folder+"/", "engine/internal/")
	if !internal {
		return top, top == "engine" || top == "rules"
	}
	if stage, _, _ = strings.Cut(rest, "/"); stage == "engine" || stage == "rules" || layerOf(stage) < 0 {
		return "", true
	}
	return stage, true
}

// breaches lists what breaks the order of the stages in a repository.
func breaches(repository fs.FS) ([]string, error) {
	var found []string
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir(), path.Ext(name) != ".go", name == "engine/internal/doc.go", name == "engine/internal/stages_test.go":
			return nil
		}
		more, err := breachesIn(repository, name)
		found = append(found, more...)
		return err
	}
	for _, top := range []string{"engine", "rules"} {
		if err := fs.WalkDir(repository, top, visit); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func breachesIn(repository fs.FS, name string) ([]string, error) {
	from, _ := stageOf(path.Dir(name))
	if from == "" {
		return []string{name + " is in no stage"}, nil
	}
	if strings.HasSuffix(name, "_test.go") {
		return nil, nil
	}
	content, err := fs.ReadFile(repository, name)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked the quotes
		folder, own := strings.CutPrefix(imported, module)
		if to, covered := stageOf(folder); own && covered && to != from && layerOf(to) >= layerOf(from) {
			found = append(found, fmt.Sprintf("%s imports %s, but %s may not import %s", name, folder, from, to))
		}
	}
	return found, nil
}

func TestImportsFollowTheStages(t *testing.T) {
	// With another module path, no import would be recognised and the test would always pass.
	if mod, err := os.ReadFile("../../go.mod"); err != nil || !slices.Contains(strings.Fields(string(mod)), strings.TrimSuffix(module, "/")) {
		t.Fatalf("go.mod does not declare %s: %v", module, err)
	}
	found, err := breaches(os.DirFS("../.."))
	if err != nil {
		t.Fatal(err)
	}
	for _, breach := range found {
		t.Errorf("%s; see engine/internal/doc.go", breach)
	}
}

// repositoryWith returns a small repository that has one more file.
func repositoryWith(name, content string) fs.FS {
	return fstest.MapFS{
		"engine/engine.go":       {Data: []byte("package engine")},
		"engine/internal/doc.go": {Data: []byte("package internal")},
		"rules/rules.go":         {Data: []byte("package rules")},
		name:                     {Data: []byte(content)},
	}
}

func TestBreaches(t *testing.T) {
	const in = "engine/internal/"
	for _, c := range []struct{ name, file, imports, want string }{
		{"an earlier stage", in + "join/effective/a.go", in + "base/source", ""},
		{"its own stage", in + "join/effective/a.go", in + "join/setting", ""},
		{"a later stage", in + "input/settings/a.go", in + "present/secret", "input may not import present"},
		{"a later stage's top", in + "judge/a.go", in + "pipeline", "judge may not import pipeline"},
		{"a stage of the same layer", in + "join/effective/a.go", in + "frontend/kubeadm", "join may not import frontend"},
		{"catalog from syntax", in + "syntax/yaml/a.go", in + "catalog", "syntax may not import catalog"},
		{"syntax from catalog", in + "catalog/a.go", in + "syntax/yaml", "catalog may not import syntax"},
		{"present from change", in + "change/fix/a.go", in + "present/suppress", ""},
		{"change from present", in + "present/inspect/a.go", in + "change/edit", "present may not import change"},
		{"a stage from the API", "engine/report/a.go", in + "change/fix", ""},
		{"the API from a stage", in + "change/fix/a.go", "engine/report", "change may not import engine"},
		{"the API from testkit", in + "testkit/parity/a.go", "engine", ""},
		{"testkit from the API", "engine/a.go", in + "testkit/checktest", "engine may not import testkit"},
		{"testkit from a test", in + "base/source/a_test.go", in + "testkit/sourcetest", ""},
		{"rules from a stage", in + "judge/a.go", "rules", ""},
		{"the API from rules", "rules/a.go", "engine", "rules may not import engine"},
		{"a stage from rules", "rules/internal/helper/a.go", in + "base/memo", "rules may not import base"},
		{"a package outside the order", "engine/a.go", "policies", ""},
		{"test data", in + "base/testdata/a.go", "engine", ""},
		{"a folder in no stage", in + "util/a.go", in + "base/memo", "is in no stage"},
		{"tests in no stage", in + "util/a_test.go", in + "base/memo", "is in no stage"},
		{"a folder named like the API", in + "engine/a.go", in + "base/memo", "is in no stage"},
		{"code beside the stages", in + "a.go", in + "base/memo", "is in no stage"},
	} {
		t.Run(c.name, func(t *testing.T) {
			content := fmt.Sprintf("package p\nimport (\n\"fmt\"\n\"engine\"\nalias %q\n)\nfunc is not parsed", module+c.imports)
			found, err := breaches(repositoryWith(c.file, content))
			switch {
			case err != nil:
				t.Fatal(err)
			case c.want == "" && len(found) > 0:
				t.Errorf("got %q, want none", found)
			case c.want != "" && (len(found) != 1 || !strings.HasPrefix(found[0], c.file) || !strings.HasSuffix(found[0], c.want)):
				t.Errorf("got %q, want %s ... %s", found, c.file, c.want)
			}
		})
	}
}

func TestUnparsableImportsAreAnError(t *testing.T) {
	if _, err := breaches(repositoryWith("engine/a.go", "package engine\nimport (")); err == nil {
		t.Error("got no error")
	}
}
