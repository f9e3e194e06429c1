package locate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/model"
)

// Under returns the files below the folder that a file names, at any depth and
// sorted. If its machine has no such folder, the nearest one of that name that
// holds a recognised file stands for it.
func (x *Index) Under(from *model.File, dir string) []model.Entry {
	dir = path.Clean(dir)
	var entries []model.Entry
	if from.Machine != "" && !isRelative(dir) {
		entries = x.underInstall(from, dir)
	}
	if len(entries) == 0 {
		entries = x.underName(from, dir)
		for i := range entries {
			entries[i].ByName = true
		}
	}
	slices.SortStableFunc(entries, func(a, b model.Entry) int { return cmp.Compare(a.Rel, b.Rel) })
	return slices.CompactFunc(entries, func(a, b model.Entry) bool { return a.Rel == b.Rel })
}

// underInstall lists the files that are installed below a folder. A path may appear more than once, with the file that
// takes precedence first.
func (x *Index) underInstall(from *model.File, dir string) []model.Entry {
	var entries []model.Entry
	for _, l := range x.layers {
		for _, file := range withPrefix(l.byMachine[from.Machine], prefixOf(dir), installOf) {
			entries = append(entries, model.Entry{Rel: file.Install[len(prefixOf(dir)):], File: file})
		}
		for _, bind := range l.binds[from.Machine] {
			if rel, ok := strings.CutPrefix(bind.Install, prefixOf(dir)); ok {
				if file := x.onMachine(from, bind.Install, nil).File; file != nil {
					entries = append(entries, model.Entry{Rel: rel, File: file})
				}
			}
		}
	}
	host, bound := x.bound(from.Machine, dir)
	if !bound {
		return append(entries, x.underFolder(path.Join(from.Machine, dir))...)
	}
	for folder := range workingFolders(from, host) {
		if found := x.underFolder(path.Join(folder, host)); len(found) > 0 {
			return append(entries, found...)
		}
	}
	return entries
}

func (x *Index) underFolder(folder string) []model.Entry {
	var entries []model.Entry
	for _, name := range x.tree.below(folder) {
		if file := x.At(name); file != nil {
			entries = append(entries, model.Entry{Rel: name[len(prefixOf(folder)):], File: file})
		}
	}
	return entries
}

func (x *Index) underName(from *model.File, dir string) []model.Entry {
	folders := x.tree.byName()[path.Base(dir)+"/"]
	// nearest ranks files, so each folder is represented by the first recognised file in it.
	folderOf := map[*model.File]string{}
	match := x.nearest(from, func(prefix string) []candidate {
		var candidates []candidate
		below := withPrefix(folders, prefix, itself)
		for _, folder := range below[:min(len(below), maxCandidates+1)] {
			candidates = append(candidates, candidate{path: folder, file: x.firstRecognised(folder)})
		}
		return candidates
	}, func(c candidate) (*model.File, int) {
		if c.file == nil {
			return nil, 0
		}
		folderOf[c.file] = c.path
		inside := path.Join(dir, c.file.Path[len(c.path):])
		if !x.fitsInstallPath(from, c.file, inside) {
			return nil, 0
		}
		return c.file, sharedFolders(c.path, prefixOf(dir))
	})
	if match.File == nil {
		return nil
	}
	return x.underFolder(folderOf[match.File])
}

func (x *Index) firstRecognised(folder string) *model.File {
	for _, name := range x.tree.below(folder) {
		if file := x.recognised(name); file != nil {
			return file
		}
	}
	return nil
}
