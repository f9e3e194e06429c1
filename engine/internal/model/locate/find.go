package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Find returns the file that a path written in another file refers to. The path may hold holes. fits says whether a
// file is of the right kind, and is asked only when no install path settles the matter. If fits is nil, a file must
// have exactly the target's name.
func (x *Index) Find(from *model.File, target string, fits func(*model.File) bool) Match {
	if target == "" {
		return Match{}
	}
	target = path.Clean(target)
	if at := slices.IndexFunc(x.preferred, func(file *model.File) bool { return file.Install == target }); at >= 0 {
		return Match{File: x.preferred[at]}
	}
	if isRelative(target) {
		if match := x.beside(from, target, fits); match.decided() {
			return match
		}
	} else if from.Machine != "" {
		if match := x.onMachine(from, target, fits); match.decided() {
			return match
		}
	}
	return x.byName(from, target, fits)
}

// Through is Find for a path inside a container, which leads through its
// mounts. The container is nil for a component that runs on the host.
func (x *Index) Through(from *model.File, c *model.Container, target string, fits func(*model.File) bool) Match {
	if c == nil || target == "" || isRelative(target) {
		return x.Find(from, target, fits)
	}
	mount, rest, ok := innermost(c.Mounts, path.Clean(target), func(m model.Mount) string { return m.Path.String() })
	switch {
	case !ok && c.MountsOpen:
		return x.byName(from, target, fits)
	case mount.Host != "":
		return x.Find(from, mount.Host+rest, fits)
	case mount.ConfigMap != "":
		return x.inConfigMap(from, mount.ConfigMap, path.Join("/", mount.Key, rest), fits)
	}
	return Match{}
}

func isRelative(target string) bool { return !path.IsAbs(target) && !source.StartsWithHole(target) }

// beside resolves a relative path against the folder of the file that holds it.
func (x *Index) beside(from *model.File, target string, fits func(*model.File) bool) Match {
	if from.Install != "" {
		return x.onMachine(from, path.Join(path.Dir(from.Install), target), fits)
	}
	if file := x.At(path.Join(path.Dir(from.Path), target)); file != nil && (fits == nil || fits(file)) {
		return Match{File: file}
	}
	return Match{}
}

func (x *Index) onMachine(from *model.File, install string, fits func(*model.File) bool) Match {
	if files := x.installedAt(from.Machine, install); len(files) > 0 {
		// Many files may declare a machine of the same name, as with ConfigMaps. Prefer the one in the referring file.
		if own := withPrefix(files, from.Path, pathOf); len(own) > 0 {
			files = own
		}
		if len(files) > 1 {
			return Match{Ambiguous: true}
		}
		return Match{File: files[0]}
	}
	if host, ok := x.bound(from.Machine, install); ok {
		for folder := range workingFolders(from, host) {
			if file := x.At(path.Join(folder, host)); file != nil {
				return Match{File: file}
			}
		}
		return x.byName(from, host, fits)
	}
	return Match{File: x.At(path.Join(from.Machine, install))}
}

// bound translates a path inside a machine to the path outside that is bind-mounted there.
func (x *Index) bound(machine, install string) (string, bool) {
	for _, l := range x.layers {
		if bind, rest, ok := innermost(l.binds[machine], install, func(b model.Bind) string { return b.Install }); ok {
			return bind.Path + rest, true
		}
	}
	return "", false
}

// workingFolders yields the folders that a bound path may be relative to: that
// of the file, and those above it.
func workingFolders(from *model.File, host string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for folder := path.Dir(from.Path); isRelative(host) && yield(folder) && folder != "."; {
			folder = path.Dir(folder)
		}
	}
}

// inConfigMap finds a key in the nearest ConfigMap of a name. Where the tree
// has none, a generator such as kustomize's makes it from a file of that name.
func (x *Index) inConfigMap(from *model.File, name, key string, fits func(*model.File) bool) Match {
	machine := model.ConfigMapMachine(name)
	files := x.installedAt(machine, key)
	if from.Built && len(files) == 1 && x.layers[0].byMachine[machine] != nil {
		// They are built together, however far apart they lie.
		return Match{File: files[0]}
	}
	match := x.nearest(from, func(prefix string) []candidate {
		return candidatesOf(withPrefix(files, prefix, pathOf))
	}, func(c candidate) (*model.File, int) { return c.file, 0 })
	if match.decided() {
		return match
	}
	return x.byName(from, key, fits)
}

// innermost returns the mount with the longest path that holds a target, and the rest of the target.
func innermost[T any](mounts []T, target string, pathOf func(T) string) (best T, rest string, found bool) {
	for _, mount := range slices.Backward(mounts) {
		after, ok := strings.CutPrefix(target, strings.TrimSuffix(path.Clean(pathOf(mount)), "/"))
		if ok && (after == "" || after[0] == '/') && (!found || len(after) < len(rest)) {
			best, rest, found = mount, after, true
		}
	}
	return best, rest, found
}
