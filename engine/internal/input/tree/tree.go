// Package tree lists and reads the files below a root. It is the only way from
// the engine to the checked files, and it reads nothing that it did not list,
// so no path or link in those files leads outside.
package tree

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/glob"
	"github.com/kubevet/kubevet/engine/internal/base/paths"
)

// Options chooses the files of a tree. The zero value takes all that no .gitignore names.
type Options struct {
	// Exclude holds globs of files and folders to leave out, even if they are named.
	Exclude []string
	// Named holds files and folders to take even if they are ignored.
	Named []string
}

// Versioned is a file system that lies in a git work tree.
type Versioned interface {
	// Tracked lists the files in git's index, sorted and relative to the root.
	// It is called at most once, and only if something is ignored.
	Tracked() []string
	// OuterIgnores gives the ignore files that lie outside the root, weakest first.
	OuterIgnores() []IgnoreFile
}

// Problem is a folder whose files could not be listed.
type Problem struct {
	Path string
	// Reason completes "not checked: ...".
	Reason string
	// Limit says that the reason is one of kubevet's limits.
	Limit bool
}

// Tree is the files below a root. It is safe for concurrent use.
type Tree struct {
	fsys    fs.FS
	exclude glob.Set
	paths   []string
	targets map[string]string // for paths that lead through a link
	// readErrors says why a listed path cannot be read.
	readErrors map[string]error
	named      []string // sorted
	problems   []Problem
	leftOut    leftOut
	files      sync.Map // *source.File by resolved path
}

// Open lists the files of a file system.
func Open(fsys fs.FS, o Options) (*Tree, error) {
	exclude, err := glob.CompileAll(o.Exclude)
	if err != nil {
		return nil, err
	}
	t := &Tree{fsys: fsys, exclude: exclude, targets: map[string]string{}, readErrors: map[string]error{}, named: slices.Sorted(slices.Values(o.Named))}
	links, err := walk(t)
	if err != nil {
		return nil, err
	}
	slices.Sort(t.paths)
	t.addLinks(links)
	slices.SortFunc(t.problems, func(a, b Problem) int { return strings.Compare(a.Path, b.Path) })
	return t, nil
}

// Paths lists all but folders, sorted. Pipes, devices, and links that are broken
// or lead out of the tree are among them, so that a component that names one is
// not taken to lack the file. Reading one gives an error.
func (t *Tree) Paths() []string { return t.paths }

// Within lists a file itself, or the files in a folder.
func (t *Tree) Within(name string) []string {
	if holds(t.paths, name) {
		return []string{name}
	}
	return paths.Below(t.paths, name)
}

// Excludes reports whether [Options.Exclude] leaves out a file or folder.
func (t *Tree) Excludes(name string) bool {
	return len(t.Within(name)) == 0 && (t.exclude.Covers(name) || t.exclude.Matches(name, true))
}

// Omits reports whether a path that is not listed is excluded, or exists and was passed over.
func (t *Tree) Omits(name string) bool {
	_, err := fs.Lstat(t.fsys, name)
	return err == nil || t.Excludes(name)
}

// Problems lists the folders that could not be listed, sorted.
func (t *Tree) Problems() []Problem { return t.problems }

func holds(sorted []string, path string) bool {
	_, found := slices.BinarySearch(sorted, path)
	return found
}
