package ansible

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// search is where Ansible looks for a file that a task names.
type search struct {
	tree template.Tree
	// dirs are in order. Each is tried with the usual folder for that kind of file, and then by itself.
	dirs []string
	// variables has the folders that variables such as playbook_dir stand for, by their holes.
	variables map[string]string
}

func holeOf(name string) string { return source.Hole(name, source.Span{}).String() }

// searchFrom returns the search of a file in a role or beside a playbook, if no more is known.
func (p *project) searchFrom(owner, from string) search {
	return search{p.tree, []string{owner, path.Dir(from), p.dir}, map[string]string{holeOf("role_path"): owner, holeOf("playbook_dir"): p.dir}}
}

// searchAt returns the search of a call: its roles from the innermost, its own folder, and its playbook's.
func (p *project) searchAt(c *call) search {
	s := p.searchFrom(c.file.owner, c.file.path)
	var dirs []string
	for role := c.role; role != nil; role = role.parent {
		dirs = append(dirs, role.dir)
	}
	s.dirs = slices.Concat(dirs, []string{path.Dir(c.file.path), c.play.dir, c.file.owner, p.dir})
	s.variables[holeOf("playbook_dir")] = c.play.dir
	return s
}

// places returns the paths that a name may stand for, in order. They keep its holes.
func (s search) places(name, folder string) (places []string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(name), "/")
	if dir, isFolder := s.variables[first]; isFolder {
		return []string{path.Join(dir, rest)}
	}
	if first == "" {
		return nil
	}
	for _, dir := range s.dirs {
		places = append(places, path.Join(dir, folder, first, rest), path.Join(dir, first, rest))
	}
	return places
}

// find returns the file that a name stands for.
func (s search) find(name, folder string) (string, bool) {
	for _, place := range s.places(name, folder) {
		if template.Has(s.tree, place) {
			return place, true
		}
	}
	return "", false
}

// findAll returns the YAML files that a name with holes may stand for, from the first place that has any.
func (s search) findAll(name, folder string) (found []string) {
	for _, place := range s.places(name, folder) {
		if !source.HasHole(place) && template.Has(s.tree, place) {
			return []string{place}
		}
		start := source.Literals(place)[0]
		for _, candidate := range template.Below(s.tree, path.Dir(start+"x")) {
			// A hole stands for a whole folder only if it is written as one.
			fits := source.StartsWithHole(name) && strings.Contains(name, "/") || strings.Count(candidate, "/") == strings.Count(place, "/")
			if fits && isData(candidate) && source.CouldEqual(place, candidate) {
				found = append(found, candidate)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// patterns returns the names that a text with tags can give: one for each stretch between its statements, with a hole for each expression.
func patterns(written string) (names []string) {
	for stretch := range strings.SplitSeq(written, "%}") {
		stretch, _, _ = strings.Cut(stretch, "{%")
		var pattern strings.Builder
		for rest, found := strings.TrimSpace(stretch), true; found; {
			var literal, expression string
			if literal, rest, found = strings.Cut(rest, "{{"); found {
				expression, rest, _ = strings.Cut(rest, "}}")
				literal += holeOf(strings.TrimSpace(expression))
			}
			pattern.WriteString(literal)
		}
		if pattern.Len() > 0 {
			names = append(names, pattern.String())
		}
	}
	return names
}

// isBlank reports whether a name is one hole, and so could be any file at all.
func isBlank(name string) bool { return strings.Join(source.Literals(name), "") == "" }

// roleNamed returns the folder of the role that a file names, or "". Of several it takes the nearest.
func (p *project) roleNamed(name, from string) (nearest string) {
	name = strings.TrimPrefix(strings.Join(patterns(name), ""), holeOf("playbook_dir")+"/")
	if byPath := path.Join(path.Dir(from), name); name != "" && slices.Contains(p.roles, byPath) {
		return byPath
	}
	name = strings.TrimLeft(path.Clean(name), "./")
	// A collection's name is followed by that of its role.
	for _, ending := range []string{name, strings.ReplaceAll(withRolesFolder(name), ".", "/"), name[strings.LastIndexByte(name, '.')+1:]} {
		for _, dir := range p.roles {
			if (dir == ending || strings.HasSuffix(dir, "/"+ending)) && (nearest == "" || isNearer(dir, nearest, from, ending)) {
				nearest = dir
			}
		}
		if nearest != "" {
			break
		}
	}
	return nearest
}

func withRolesFolder(name string) string {
	last := strings.LastIndexByte(name, '.') + 1
	return name[:last] + "roles." + name[last:]
}

// isNearer reports whether Ansible would rather take one role than another of the same name. It takes one that lies
// directly in a folder of roles, and then the one that shares more of its path with the file that names it.
func isNearer(role, other, from, name string) bool {
	rank := func(dir string) (shared int) {
		shelf := path.Clean(strings.TrimSuffix(dir, name))
		for shared < min(len(shelf), len(from)) && shelf[shared] == from[shared] {
			shared++
		}
		if path.Base(shelf) == "roles" {
			shared += len(from) + 1
		}
		return shared
	}
	return rank(role) > rank(other)
}

// playbookNamed returns the file that import_playbook names, by its path or as a collection's.
func (p *project) playbookNamed(name string, from file) string {
	if found, ok := p.searchFrom(path.Dir(from.path), from.path).find(strings.Join(patterns(name), ""), ""); ok {
		return found
	}
	if parts := strings.Split(name, "."); len(parts) >= 3 && !isYAML(name) {
		ending := path.Join("ansible_collections", parts[0], parts[1], "playbooks", path.Join(parts[2:]...))
		for _, candidate := range p.tree.Paths() {
			if isYAML(candidate) && strings.HasSuffix(strings.TrimSuffix(candidate, path.Ext(candidate)), ending) {
				return candidate
			}
		}
	}
	return ""
}
