package tree

import (
	"errors"
	"io/fs"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/kubevet/kubevet/engine/internal/base/paths"
)

type walker struct {
	tracked func() []string
	group   errgroup.Group

	mutex sync.Mutex // guards what follows
	tree  *Tree
	links []string
}

// folder is a folder to visit.
type folder struct {
	path    string
	ignores *ignores
	// ignored says that the folder is entered only for what is tracked or named in it.
	ignored bool
}

// walk fills in the tree's regular files and problems, and returns the other
// entries: links, pipes and devices.
func walk(t *Tree) ([]string, error) {
	w := &walker{tree: t}
	w.tracked = func() []string { return nil }
	root := folder{path: "."}
	if versioned, ok := t.fsys.(Versioned); ok {
		w.tracked = sync.OnceValue(versioned.Tracked)
		root.ignores = outerIgnores(versioned.OuterIgnores())
	}
	entries, err := fs.ReadDir(t.fsys, ".")
	if err != nil {
		return nil, err
	}
	w.group.SetLimit(runtime.GOMAXPROCS(0))
	w.visit(root, entries)
	return w.links, w.group.Wait()
}

func (w *walker) enter(f folder) {
	entries, err := fs.ReadDir(w.tree.fsys, f.path)
	if err != nil {
		w.mutex.Lock()
		w.tree.problems = append(w.tree.problems, Problem{Path: f.path, Reason: unreadable{err}.Error()})
		w.mutex.Unlock()
	}
	w.visit(f, entries)
}

func (w *walker) visit(f folder, entries []fs.DirEntry) {
	f.ignores = f.ignores.with(w.tree.fsys, f.path, entries)
	var files, links []string
	var left leftOut
	for _, entry := range entries {
		child, wanted := w.child(f, entry)
		switch {
		case !wanted && !child.ignored:
		case !wanted && entry.IsDir():
			left.ignoredFolders = append(left.ignoredFolders, child.path)
		case !wanted:
			left.ignoredFiles = append(left.ignoredFiles, child.path)
		case isDraft(entry.Name()):
			left.drafts = append(left.drafts, child.path)
		case entry.IsDir():
			if !w.group.TryGo(func() error { w.enter(child); return nil }) {
				w.enter(child)
			}
		case entry.Type().IsRegular():
			files = append(files, child.path)
		default:
			links = append(links, child.path)
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.tree.paths = append(w.tree.paths, files...)
	w.links = append(w.links, links...)
	w.tree.leftOut.add(left)
}

// child decides whether an entry is part of the tree.
func (w *walker) child(parent folder, entry fs.DirEntry) (child folder, wanted bool) {
	child = folder{path: join(parent.path, entry.Name()), ignores: parent.ignores}
	if isVersionControl(entry.Name()) || w.tree.exclude.Matches(child.path, entry.IsDir()) {
		return child, false
	}
	if holds(w.tree.named, child.path) {
		child.ignores = parent.ignores.unlessIgnoringAllOf(child.path)
		return child, true
	}
	child.ignored = parent.ignored || parent.ignores.match(child.path, entry.IsDir())
	if !child.ignored || holds(w.tracked(), child.path) {
		return child, true
	}
	return child, len(paths.Below(w.tree.named, child.path)) > 0 || len(paths.Below(w.tracked(), child.path)) > 0
}

func isVersionControl(name string) bool { return name == ".git" || name == ".hg" || name == ".svn" }

// join is path.Join for clean parts.
func join(folder, name string) string {
	if folder == "." {
		return name
	}
	return folder + "/" + name
}

// cause drops the operation and the machine's path from an error.
func cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return err.Error()
}
