package workspace

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/input/tree"
)

// enter makes files in a new working folder. A file's content is what follows "=".
func enter(t *testing.T, files string) string {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(top)
	for file := range strings.FieldsSeq(files) {
		name, content, _ := strings.Cut(file, "=")
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func list(t *testing.T, w *Workspace) string {
	t.Helper()
	files, err := tree.Open(w.FS, tree.Options{Named: w.Named, Exclude: []string{".*"}})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(files.Paths(), " ")
}

func TestFind(t *testing.T) {
	tests := []struct {
		name, marks, root, paths string
		input                    *Input
		want                     string // root, work tree, named paths: listed paths
	}{
		{name: "working folder", want: ". . .: a/b/f a/g c/h d/i"},
		{name: "a file's folder", paths: "a/b/f", want: "a/b a/b f: f"},
		{name: "several folders", paths: "a/b c/h", want: ". . a/b c/h: a/b/f c/h"},
		{name: "work tree", marks: ".git/HEAD", paths: "a/b/f", want: ". . a/b/f: a/b/f a/g c/h d/i"},
		{name: "settings", marks: ".git/HEAD a/.kubevet.yaml", paths: "a/b", want: "a . b: b/f g"},
		{name: "settings above the work tree", marks: "a/.git/HEAD .kubevet.yaml", paths: "a/b", want: "a a b: b/f g"},
		{name: "given root", marks: ".git/HEAD", root: "a", want: "a . .: b/f g"},
		{name: "ignores above the root", marks: ".git/info/exclude=f .gitignore=/a/g a/j", root: "a", want: "a . .: j"},
		{name: "input alone", marks: ".git/HEAD", input: &Input{}, want: ". . stdin: stdin"},
		{name: "input in a new folder", marks: ".git/HEAD", input: &Input{Path: "c/x/y"}, want: ". . c/x/y: a/b/f a/g c/h c/x/y d/i"},
		{name: "input over a file", input: &Input{Path: "a/g"}, want: "a a g: b/f g"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			top := enter(t, "a/b/f a/g c/h d/i "+test.marks)
			w, err := Find(test.root, strings.Fields(test.paths), test.input)
			if err != nil {
				t.Fatal(err)
			}
			root, _ := relative(top, w.Root)
			workTree, _ := relative(top, w.WorkTree)
			if got := root + " " + workTree + " " + strings.Join(w.Named, " ") + ": " + list(t, w); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestWrongPaths(t *testing.T) {
	enter(t, "a/f b/g")
	for _, test := range []struct{ root, path, want string }{
		{"", "nothing", "nothing: "}, {"a", "b/g", "b/g lies outside the root"}, {"a/f", "a", "must be a folder"},
	} {
		if _, err := Find(test.root, []string{test.path}, nil); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestTrackedByRealGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("KUBEVET_ORACLES") == "" {
		t.Skip("git is not installed")
	}
	long := "out/" + strings.Repeat("n", 200)
	for name, test := range map[string]struct{ init, then, root string }{
		"version 2":        {root: "."},
		"version 3":        {then: "update-index --skip-worktree out/kept", root: "."},
		"version 4":        {then: "update-index --index-version 4", root: "."},
		"split":            {then: "update-index --split-index", root: "."},
		"sha256":           {init: "--object-format=sha256", root: "."},
		"linked work tree": {then: "worktree add -q linked", root: "linked"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, ".gitignore=out out/kept out/skipped out/z "+long)
			for _, args := range []string{"init -q " + test.init, "add -f .gitignore out/kept out/z " + long, "commit -qm x", test.then} {
				git := exec.Command("git", strings.Fields("-c user.name=n -c user.email=n@example.com "+args)...)
				git.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
				if output, err := git.CombinedOutput(); err != nil && args != "" {
					t.Fatalf("git %s: %s", args, output)
				}
			}
			w, err := Find("", []string{test.root}, nil)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := list(t, w), "out/kept "+long+" out/z"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func FuzzIndex(f *testing.F) {
	entry := strings.Repeat("\x00", statSize+sha1Size+flagsSize)
	f.Add([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + entry + "a\x00"))
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + entry + "\x00ab\x00" + entry + "\x01c\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if paths := parseIndex(data, sha1Size).paths; len(paths)*len(entry) > len(data) {
			t.Errorf("%d paths in %d bytes", len(paths), len(data))
		}
	})
}
