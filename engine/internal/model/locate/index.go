// Package locate finds the file of the tree that a path in a configuration refers to. A file with a known install path
// is found by that path alone. Any other is found by its name, if it is nearby, is of the right kind, and no other file
// fits equally well.
package locate

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
)

// Index answers look-ups in logarithmic time. It is safe for concurrent use.
type Index struct {
	tree *tree
	// layers hold the recognised files; an earlier layer hides a later one.
	layers []*layer
	// preferred are found by their install paths alone, on whatever machine.
	preferred []*model.File
	// Substitutes reports whether a file of the tree replaces a bare name, as sed does.
	Substitutes func(name string) bool
	// Versions says which version the tree states for a file.
	Versions *stated.Index
}

// Match is the result of a look-up.
type Match struct {
	// File is nil if the tree has no such file, or several.
	File *model.File
	// Ambiguous says that several files could be meant.
	Ambiguous bool
}

func (m Match) decided() bool { return m.File != nil || m.Ambiguous }

// New indexes a tree. Its paths must be sorted. Load reads one of them that is
// not among the files found, and may return nil; it is called once for each.
func New(paths []string, found model.Set, load func(path string) *model.File) *Index {
	t := &tree{paths: paths, load: load}
	t.byName = sync.OnceValue(t.indexNames)
	return (&Index{tree: t, Substitutes: func(string) bool { return false }}).With(found)
}

// With returns an index that has more files. Each replaces an existing file that has the same Place.
func (x *Index) With(more model.Set) *Index {
	return &Index{tree: x.tree, layers: append([]*layer{newLayer(more)}, x.layers...), Substitutes: x.Substitutes, Versions: x.Versions}
}

// Preferring returns an index in which some files are found at their install paths before any other.
func (x *Index) Preferring(files []*model.File) *Index {
	if len(files) == 0 {
		return x
	}
	index := *x
	index.preferred = files
	return &index
}

// Below lists the paths of the tree below a folder, in order.
func (x *Index) Below(folder string) []string { return x.tree.below(folder) }

// At returns the file at a path of the tree, recognised or not, or nil.
func (x *Index) At(name string) *model.File {
	if file := x.recognised(name); file != nil {
		return file
	}
	return x.tree.file(name)
}

func (x *Index) recognised(name string) *model.File {
	for _, l := range x.layers {
		if file := l.byPath[name]; file != nil {
			return file
		}
	}
	return nil
}

// isMachine reports whether recognised files are installed relative to a folder.
func (x *Index) isMachine(folder string) bool {
	return slices.ContainsFunc(x.layers, func(l *layer) bool { return l.byMachine[folder] != nil })
}

type layer struct {
	// byMachine is sorted by install path and then by path; byName and byStem by path.
	byMachine, byName, byStem map[string][]*model.File
	// byPath holds the files that are not embedded in another.
	byPath map[string]*model.File
	binds  map[string][]model.Bind
}

func newLayer(set model.Set) *layer {
	l := &layer{
		byMachine: map[string][]*model.File{},
		byName:    map[string][]*model.File{},
		byStem:    map[string][]*model.File{},
		byPath:    make(map[string]*model.File, len(set.Files)),
		binds:     map[string][]model.Bind{},
	}
	files := slices.Clone(set.Files)
	slices.SortStableFunc(files, func(a, b *model.File) int { return cmp.Compare(a.Path, b.Path) })
	for _, file := range files {
		l.byName[file.Name] = append(l.byName[file.Name], file)
		if file.Install == "" {
			l.byStem[stem(file.Name)] = append(l.byStem[stem(file.Name)], file)
		} else {
			l.byMachine[file.Machine] = append(l.byMachine[file.Machine], file)
		}
		if !file.Embedded && file.Name == path.Base(file.Path) {
			l.byPath[file.Path] = file
		}
	}
	for _, installed := range l.byMachine {
		slices.SortStableFunc(installed, func(a, b *model.File) int { return cmp.Compare(a.Install, b.Install) })
	}
	for _, bind := range set.Binds {
		l.binds[bind.Machine] = append(l.binds[bind.Machine], bind)
	}
	return l
}

// installedAt returns the files that have an install path on a machine, sorted by path.
func (x *Index) installedAt(machine, install string) []*model.File {
	for _, l := range x.layers {
		files := withPrefix(l.byMachine[machine], install, installOf)
		if n := sort.Search(len(files), func(i int) bool { return files[i].Install != install }); n > 0 {
			return files[:n]
		}
	}
	return nil
}

// tree is every file, recognised or not.
type tree struct {
	paths  []string
	load   func(path string) *model.File
	loaded sync.Map // of func() *model.File, by path
	// byName is built on first use, since a tree whose files are all found by install path never needs it.
	byName func() map[string][]string
}

func (t *tree) file(name string) *model.File {
	if _, ok := slices.BinarySearch(t.paths, name); !ok {
		return nil
	}
	once, _ := t.loaded.LoadOrStore(name, sync.OnceValue(func() *model.File { return t.load(name) }))
	return once.(func() *model.File)()
}

func (t *tree) below(folder string) []string { return withPrefix(t.paths, prefixOf(folder), itself) }

// indexNames lists the paths by base name. A folder's name and path end in a slash.
func (t *tree) indexNames() map[string][]string {
	names := map[string][]string{}
	previous := ""
	for _, name := range t.paths {
		names[path.Base(name)] = append(names[path.Base(name)], name)
		// Each folder is a part of the path, so that the index holds no text of its own.
		for folder, _ := path.Split(name); len(folder) > 1 && !strings.HasPrefix(previous, folder); {
			above, _ := path.Split(folder[:len(folder)-1])
			names[folder[len(above):]] = append(names[folder[len(above):]], folder)
			folder = above
		}
		previous = name
	}
	for name, folders := range names {
		if strings.HasSuffix(name, "/") {
			slices.Sort(folders)
		}
	}
	return names
}

// withPrefix returns the run of a sorted list whose keys start with a prefix.
func withPrefix[T any](sorted []T, prefix string, key func(T) string) []T {
	sorted = sorted[sort.Search(len(sorted), func(i int) bool { return key(sorted[i]) >= prefix }):]
	return sorted[:sort.Search(len(sorted), func(i int) bool { return !strings.HasPrefix(key(sorted[i]), prefix) })]
}

func itself(s string) string            { return s }
func pathOf(file *model.File) string    { return file.Path }
func installOf(file *model.File) string { return file.Install }

// prefixOf returns what the paths below a folder start with.
func prefixOf(folder string) string {
	if folder == "." {
		return ""
	}
	return strings.TrimSuffix(folder, "/") + "/"
}
