package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

func file(content string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(content)} }

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
}

func open(tb testing.TB, fsys fs.FS, o Options) *Tree {
	tb.Helper()
	tree, err := Open(fsys, o)
	if err != nil {
		tb.Fatal(err)
	}
	return tree
}

type versioned struct {
	fstest.MapFS
	tracked []string
	outer   []IgnoreFile
}

func (v versioned) Tracked() []string          { return v.tracked }
func (v versioned) OuterIgnores() []IgnoreFile { return v.outer }

func TestPaths(t *testing.T) {
	const all = "a.log b/a.log b/c out/x out/y/z {x}"
	tests := []struct {
		name, ignore, inner string
		options             Options
		tracked             []string
		outer               []IgnoreFile
		want                string
	}{
		{name: "nothing ignored", want: all},
		{name: "name at any depth", ignore: "*.log", want: "b/c out/x out/y/z {x}"},
		{name: "anchored", ignore: "/a.log\r\n", want: "b/a.log b/c out/x out/y/z {x}"},
		{name: "folders only", ignore: "c/\ny/  ", want: "a.log b/a.log b/c out/x {x}"},
		{name: "comment and dot", ignore: "#a.log\n./a.log\n[", want: all},
		{name: "braces are literal", ignore: "{x}", want: "a.log b/a.log b/c out/x out/y/z"},
		{name: "negation", ignore: "out/**\n!out/x", want: "a.log b/a.log b/c out/x {x}"},
		{name: "no negation below an ignored folder", ignore: "out\n!out/x", want: "a.log b/a.log b/c {x}"},
		{name: "inner file wins", ignore: "*.log", inner: "!a.log\n/c", want: "b/a.log out/x out/y/z {x}"},
		{name: "any depth", ignore: "**/y/z\n**/a.log", want: "b/c out/x {x}"},
		{name: "tracked", ignore: "out\n*.log", tracked: []string{"a.log", "out/y/z"}, want: "a.log b/c out/y/z {x}"},
		{name: "named file", ignore: "out", options: Options{Named: []string{"out/y/z"}}, want: "a.log b/a.log b/c out/y/z {x}"},
		{name: "named folder", ignore: "out", options: Options{Named: []string{"out"}}, want: all},
		{name: "named emptied folder", ignore: "out/*", options: Options{Named: []string{"out"}}, want: all},
		{name: "rules hold in a named folder", ignore: "*.log", options: Options{Named: []string{".", "b"}}, want: "b/c out/x out/y/z {x}"},
		{name: "excluded though named", options: Options{Exclude: []string{"out/", "*.{log,x}"}, Named: []string{"a.log"}}, want: "b/c {x}"},
		{name: "outer file", outer: []IgnoreFile{{ToRoot: "deploy", Content: "/deploy/out\n/b"}}, want: "a.log b/a.log b/c {x}"},
		{name: "outer file that empties the root", outer: []IgnoreFile{{ToRoot: "deploy", Content: "*"}}, want: all},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := fstest.MapFS{".gitignore": file(test.ignore), "b/.gitignore": file(test.inner), ".git/config": file("")}
			for name := range strings.FieldsSeq(all) {
				files[name] = file("")
			}
			paths := open(t, versioned{files, test.tracked, test.outer}, test.options).Paths()
			paths = slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, ignoreFileName) })
			if got := strings.Join(paths, " "); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestLinks(t *testing.T) {
	tree := open(t, fstest.MapFS{
		".git/config":   file("token"),
		"common/config": file("text"),
		"alias":         link("chain"),
		"chain":         link("roles/../common/config"),
		"roles":         link("common"),
		"node/etc/k8s":  link("../../common"),
		"node/etc/up":   link(".."),
		"masked":        link("/dev/null"),
		"masked-too":    link("../../dev/null"),
		"absolute":      link("/outside"),
		"relative":      link("../outside"),
		"private":       link(".git/config"),
		"loop":          link("loop"),
		"dangling":      link("nowhere"),
		"pipe":          {Mode: fs.ModeNamedPipe},
		"to-pipe":       link("pipe"),
	}, Options{})

	direct, _ := tree.Read("common/config")
	for _, path := range []string{"alias", "node/etc/k8s/config"} {
		if linked, err := tree.Read(path); err != nil || linked != direct {
			t.Errorf("%s: got %v, %v, want the file that it leads to", path, linked, err)
		}
	}
	for path, want := range map[string]error{
		"masked": ErrMasked, "masked-too": ErrMasked, "absolute": errOutside, "relative": errOutside, "private": errOutside,
		"dangling": errBroken, "loop": errLoop, "pipe": errSpecial, "to-pipe": errSpecial,
		"../outside": fs.ErrNotExist, ".git/config": fs.ErrNotExist, "roles/config": fs.ErrNotExist, "node/etc/up/etc/k8s/config": fs.ErrNotExist,
	} {
		if _, err := tree.Read(path); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}

func TestAbsoluteLinksInACopyOfANode(t *testing.T) {
	tree := open(t, fstest.MapFS{
		"a/srv/config":     file("of a"),
		"a/etc/k8s/config": link("/srv/config"),
		"a/etc/climbing":   link("/../../srv/config"),
		"a/etc/missing":    link("/srv/other"),
		"a/etc/masked":     link("/dev/null"),
		"a/etc/loop":       link("/etc/loop"),
		"a/dev/null":       file(""),
		"a/notes/config":   link("/srv/config"),
		"b/etc/config":     link("/srv/config"),
		"srv/config":       file("of the root"),
		"etc/private":      link("/.git/config"),
		".git/config":      file("token"),
	}, Options{})
	for _, path := range []string{"a/etc/k8s/config", "a/etc/climbing"} {
		if linked, err := tree.Read(path); err != nil || linked.Path != "a/srv/config" {
			t.Errorf("%s: got %v, %v, want the file of its own node", path, linked, err)
		}
	}
	for path, want := range map[string]error{
		"a/etc/missing": errOutside, "a/etc/masked": ErrMasked, "a/etc/loop": errLoop, "a/notes/config": errOutside,
		"b/etc/config": errOutside, "etc/private": errOutside,
	} {
		if _, err := tree.Read(path); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}

func TestSniffWhatCannotBeOpened(t *testing.T) {
	want := map[string]bool{"kubelet.service": true, "a.yaml": true, "named": true, "libc.so": false, "a.wants/kubelet.service": false}
	files := fstest.MapFS{}
	for path := range want {
		files[path] = link("/outside")
	}
	tree := open(t, files, Options{Named: []string{"named"}})
	for path := range want {
		if got, err := tree.Sniff(path, func(string, []byte) bool { return false }); got != want[path] || err != nil {
			t.Errorf("%s: got %v, %v", path, got, err)
		}
	}
}

func TestConfine(t *testing.T) {
	root := Confine(fstest.MapFS{"a/b": file("text"), "in": link("a"), "out": link("../a"), "pipe": {Mode: fs.ModeNamedPipe}})
	for path, want := range map[string]error{"in/b": nil, "out": errOutside, "out/b": fs.ErrNotExist, "pipe": errSpecial, "none": fs.ErrNotExist} {
		if _, err := fs.ReadFile(root, path); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}

func TestSniff(t *testing.T) {
	padding := strings.Repeat(" ", BlockSize)
	wide := &source.File{Content: padding + "kubelet", Mark: source.UTF16BE}
	tree := open(t, fstest.MapFS{
		"plain": file("kubelet"), "bom": file("\xef\xbb\xbfkubelet"), "utf16": file("\xff\xfek\x00u\x00b\x00e\x00"),
		"long": file("kube" + padding), "huge": file("kube" + strings.Repeat(" ", source.MaxFileSize)),
		"late": file(padding + padding + "kubelet"), "late-utf16": file(string(wide.Bytes())), "across-blocks": file(padding[2:] + "kubelet"),
		"no-binary": file("\x00" + padding + "kubelet"), "no-other": file("nginx"), "no-long": file(padding + padding),
	}, Options{})
	for _, path := range tree.Paths() {
		got, err := tree.Sniff(path, func(_ string, block []byte) bool { return strings.Contains(string(block), "kube") })
		if want := !strings.HasPrefix(path, "no-"); got != want || err != nil {
			t.Errorf("%s: got %v, %v, want %v", path, got, err, want)
		}
	}
	if long, err := tree.Read("long"); err != nil || len(long.Content) != BlockSize+4 {
		t.Errorf("a file longer than its head was not read whole: %v", err)
	}
	if _, err := tree.Read("huge"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want %v", err, ErrTooLarge)
	}
}

// locked refuses every path that holds the word.
type locked struct{ fsys fs.FS }

func (l locked) Open(name string) (fs.File, error) {
	if strings.Contains(name, "locked") {
		return nil, &fs.PathError{Op: "open", Path: "/home/me/" + name, Err: fs.ErrPermission}
	}
	return l.fsys.Open(name)
}

func TestUnreadable(t *testing.T) {
	tree := open(t, locked{fstest.MapFS{"locked/a": file(""), "locked.yaml": file("")}}, Options{})
	want := []Problem{{Path: "locked", Reason: "it cannot be read: permission denied"}}
	if !slices.Equal(tree.Problems(), want) {
		t.Errorf("got %v, want %v", tree.Problems(), want)
	}
	if _, err := tree.Read("locked.yaml"); err == nil || err.Error() != "it cannot be read: permission denied" {
		t.Errorf("got %v", err)
	}
}

func FuzzIgnores(f *testing.F) {
	f.Add("*.log\n!a/**\n\\ \n[a-", "a/b.log")
	f.Fuzz(func(t *testing.T, content, path string) {
		rules := parseIgnores(content + "\n!*")
		if path != "" && !strings.HasSuffix(path, "/") && (&ignores{rules: rules}).match(path, false) {
			t.Errorf("%q is ignored in spite of a final !*", path)
		}
	})
}

func BenchmarkUnrelatedFiles(b *testing.B) {
	root := b.TempDir()
	for i := range 10_000 {
		path := filepath.Join(root, fmt.Sprint(i/100), fmt.Sprint(i, ".txt"))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte("text\n"), 0o666)); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		tree := open(b, os.DirFS(root), Options{})
		for _, path := range tree.Paths() {
			if _, err := tree.Sniff(path, func(string, []byte) bool { return false }); err != nil {
				b.Fatal(err)
			}
		}
	}
}
