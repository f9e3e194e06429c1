package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

const (
	// maxDistance is how many folders, up and then down, may lie between two files that are joined by name. Folders
	// that also appear in the install path do not count.
	maxDistance = 4
	// maxCandidates is how many files of one name are weighed against each other.
	maxCandidates = 64
)

// A candidate is a recognised file, or a path that has yet to be loaded.
type candidate struct {
	path string
	file *model.File
}

func candidatesOf(files []*model.File) []candidate {
	candidates := make([]candidate, min(len(files), maxCandidates+1))
	for i := range candidates {
		candidates[i] = candidate{path: files[i].Path, file: files[i]}
	}
	return candidates
}

// byName looks for a file of the target's name, and then for one that is
// renamed in a usual way, as kubelet/config.yaml is to kubelet-config.yaml.
func (x *Index) byName(from *model.File, target string, fits func(*model.File) bool) Match {
	name := path.Base(target)
	weigh := func(c candidate) (*model.File, int) {
		file := c.file
		if file == nil {
			file = x.tree.file(c.path)
		}
		if file == nil || file == from || !x.fitsInstallPath(from, file, target) || fits != nil && !fits(file) {
			return nil, 0
		}
		return file, sharedFolders(file.Path, target)
	}
	match := x.nearest(from, func(prefix string) []candidate { return x.named(prefix, name) }, weigh)
	if match.decided() || fits == nil || source.HasHole(name) {
		return match
	}
	stems := []string{stem(name), stem(path.Base(path.Dir(target)) + "-" + name)}
	return x.nearest(from, func(prefix string) []candidate {
		return x.gather(prefix, func(l *layer) [][]*model.File { return [][]*model.File{l.byStem[stems[0]], l.byStem[stems[1]]} })
	}, weigh)
}

// named lists the files of a name below a prefix, recognised or not.
func (x *Index) named(prefix, name string) []candidate {
	candidates := x.gather(prefix, func(l *layer) [][]*model.File { return [][]*model.File{l.byName[name]} })
	paths := withPrefix(x.tree.byName()[name], prefix, itself)
	for _, name := range paths[:min(len(paths), maxCandidates+1)] {
		if !slices.ContainsFunc(candidates, func(c candidate) bool { return c.path == name }) {
			candidates = append(candidates, candidate{path: name})
		}
	}
	return candidates
}

// gather takes the files below a prefix from some lists of each layer, without those that are replaced.
func (x *Index) gather(prefix string, lists func(*layer) [][]*model.File) []candidate {
	var all []candidate
	for _, l := range x.layers {
		above := all
		for _, files := range lists(l) {
			for _, c := range candidatesOf(withPrefix(files, prefix, pathOf)) {
				if !slices.ContainsFunc(above, func(a candidate) bool { return a.file.Place == c.file.Place }) {
					all = append(all, c)
				}
			}
		}
	}
	return all
}

// fitsInstallPath reports whether a file's install path, if it has one, allows it to be the target. The two paths must
// agree, and the file must be on the referring file's machine. A referring file without a machine may use any machine
// that has no file of its name.
func (x *Index) fitsInstallPath(from, file *model.File, target string) bool {
	if file.Install == "" {
		return true
	}
	if !source.CouldEqual(target, file.Install) && !source.CouldEqual(file.Install, target) {
		return false
	}
	return from.Machine == file.Machine || from.Machine == "" && !x.machineHas(file.Machine, from.Name)
}

func (x *Index) machineHas(machine, name string) bool {
	return slices.ContainsFunc(x.layers, func(l *layer) bool {
		return slices.ContainsFunc(l.byMachine[machine], func(file *model.File) bool { return file.Name == name })
	})
}

// nearest searches outwards from the referring file, one parent folder at a time. list gives the candidates below a
// prefix. weigh gives a candidate's file, or nil if it does not fit, and how many trailing folders its path shares with
// the target.
func (x *Index) nearest(from *model.File, list func(prefix string) []candidate, weigh func(candidate) (*model.File, int)) Match {
	folder := path.Dir(from.Path)
	for up := range maxDistance + 1 {
		candidates := list(prefixOf(folder))
		if len(candidates) > maxCandidates {
			// There are too many to weigh. Above the referring file's own machine they belong to other machines, so the
			// result there is "not found" and not "ambiguous".
			return Match{Ambiguous: !x.isMachine(from.Machine) || strings.HasPrefix(prefixOf(folder), prefixOf(from.Machine))}
		}
		var best ranking
		for _, c := range candidates {
			if x.belongsElsewhere(from, c) {
				continue
			}
			file, shared := weigh(c)
			down := strings.Count(c.path[len(prefixOf(folder)):], "/")
			if file != nil && up+down-shared <= maxDistance {
				best.add(file, rank(c.path == from.Path, shared, down))
			}
		}
		if best.match.decided() || folder == "." {
			return best.match
		}
		folder = path.Dir(folder)
	}
	return Match{}
}

// rank prefers a part of the same file, then the longest path suffix, then a file in the folder itself.
func rank(sameFile bool, shared, down int) int {
	switch {
	case sameFile:
		return 1 << 30
	case down == 0:
		return 2*shared + 2
	default:
		return 2*shared + 1
	}
}

type ranking struct {
	match Match
	rank  int
}

func (r *ranking) add(file *model.File, rank int) {
	if rank > r.rank {
		r.match, r.rank = Match{File: file}, rank
	} else if rank == r.rank {
		r.match = Match{Ambiguous: true}
	}
}

// belongsElsewhere reports whether a candidate is part of another set-up: it lies on another machine, or in a branch of
// the tree that has its own copy of the referring file.
func (x *Index) belongsElsewhere(from *model.File, c candidate) bool {
	branch := ""
	for dir := path.Dir(c.path); dir != "." && !strings.HasPrefix(from.Path, dir+"/"); dir = path.Dir(dir) {
		if x.isMachine(dir) && (c.file == nil || c.file.Machine != dir) {
			return true
		}
		branch = dir
	}
	return branch != "" && len(withPrefix(x.tree.byName()[path.Base(from.Path)], branch+"/", itself)) > 0
}

// sharedFolders counts the trailing folder names that two paths have in common.
func sharedFolders(a, b string) int {
	count := 0
	for a, b = path.Dir(a), path.Dir(b); a != "." && a != "/" && path.Base(a) == path.Base(b); a, b = path.Dir(a), path.Dir(b) {
		count++
	}
	return count
}

// stem drops the extension that a file may be given or lose in a repository.
func stem(name string) string {
	switch extension := path.Ext(name); extension {
	case ".yaml", ".yml", ".json", ".conf", ".cfg", ".config", ".env", ".sysconfig", ".default", ".defaults":
		name = strings.TrimSuffix(name, extension)
	}
	return strings.ReplaceAll(strings.ReplaceAll(name, "_", "-"), ".", "-")
}
