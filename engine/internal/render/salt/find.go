// Package salt evaluates Salt's state files and the templates that they
// install, without a master or minions. The targets of the top files are the
// groups of a [fleet.Fleet].
package salt

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Find returns the state trees that have something to do with Kubernetes' components.
func Find(tree template.Tree, vars template.Vars) []template.Project {
	var states, pillars []string
	tops := map[string]bool{}
	for _, name := range tree.Paths() {
		switch {
		case !strings.HasSuffix(name, ".sls"):
		case slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool { return folder == "pillar" || folder == "pillars" }):
			pillars = append(pillars, name)
		case path.Base(name) == "top.sls":
			tops[path.Dir(name)] = true
		default:
			states = append(states, name)
		}
	}
	roots := map[string]bool{}
	for _, name := range states {
		roots[rootOf(name, tops)] = true
	}
	var projects []template.Project
	var taken []string
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		if slices.ContainsFunc(taken, func(outer string) bool { return within(root, outer) }) {
			continue
		}
		taken = append(taken, root)
		if p := newProject(tree, vars, root); p.addFiles(pillars) {
			projects = append(projects, p)
		}
	}
	return projects
}

func within(name, dir string) bool {
	return dir == "." || strings.HasPrefix(name, dir) && strings.HasPrefix(name[len(dir):], "/")
}

// rootOf returns the folder that salt:// stands for: the nearest with a top
// file, or one with a customary name, or else the root of the tree.
func rootOf(name string, tops map[string]bool) string {
	named := "."
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		if isStateFolder(dir) || strings.HasSuffix(dir, "-formula") {
			named = dir
		}
		if tops[dir] {
			return dir
		}
		if dir == "." {
			return named
		}
	}
}

func isStateFolder(dir string) bool { return path.Base(dir) == "salt" || path.Base(dir) == "states" }

// FindStrays returns a project for each relevant file that is a Jinja template only by its content.
func FindStrays(tree template.Tree, vars template.Vars) []template.Project {
	paths := tree.Paths()
	var projects []template.Project
	for i, stray := range parallel.Map(paths, func(name string) bool { return isStray(tree, name) }) {
		if stray {
			p := newProject(tree, vars, path.Dir(paths[i]))
			p.templates, p.owned[paths[i]] = paths[i:i+1], true
			projects = append(projects, p)
		}
	}
	return projects
}

func isStray(tree template.Tree, name string) bool {
	if !tree.Relevant(name) || !hasStatements(tree, name) {
		return false
	}
	file, err := tree.Read(name)
	return err == nil && tree.Signs().MayConfigure(file.Content)
}

// hasStatements reports whether a line starts with a Jinja statement, or Salt's data is printed.
func hasStatements(tree template.Tree, name string) bool {
	file, err := tree.Read(name)
	if err != nil || !jinja.HasTags(file.Content) {
		return false
	}
	for line := range strings.Lines(file.Content) {
		statement, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), "{%")
		keyword, _, _ := strings.Cut(strings.TrimLeft(statement, "-+ "), " ")
		if found && slices.Contains([]string{"if", "for", "set", "from", "import", "macro"}, keyword) {
			return true
		}
		_, printed, _ := strings.Cut(line, "{{")
		if printed = strings.TrimLeft(printed, "- "); strings.HasPrefix(printed, "pillar") || strings.HasPrefix(printed, "grains") || strings.HasPrefix(printed, "salt[") {
			return true
		}
	}
	return false
}
