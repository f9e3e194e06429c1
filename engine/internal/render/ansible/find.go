package ansible

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// part is what a file is to Ansible.
type part uint8

const (
	unrelated part = iota
	templateFile
	copiedFile
	taskFile
	metaFile
	playbook
	defaultsFile
	varsFile
	groupVars
	inventoryFile
)

// file is a file of a project.
type file struct {
	path string
	part part
	// owner is the folder of the role, inventory or playbook that the file belongs to.
	owner string
}

func (f file) holdsVariables() bool {
	return f.part == defaultsFile || f.part == varsFile || f.part == groupVars
}

// Find returns the Ansible projects that have something to do with Kubernetes' components.
func Find(tree template.Tree, vars template.Vars) (found []template.Project) {
	l := survey(tree.Paths())
	l.addLonePlaybooks(tree)
	groups := map[string][]file{}
	relevant := map[string]bool{}
	for _, name := range tree.Paths() {
		if f := l.classify(name); f.part != unrelated {
			root := l.root(f)
			if groups[root] = append(groups[root], f); tree.Relevant(name) {
				relevant[root] = true
			}
		}
	}
	if len(relevant) == 0 {
		return nil
	}
	shared := &reader{tree: tree}
	var projects []*project
	for _, root := range slices.Sorted(maps.Keys(groups)) {
		projects = append(projects, newProject(shared, vars, root, groups[root]))
	}
	for _, p := range link(projects) {
		if slices.ContainsFunc(p.candidates, func(f file) bool { return tree.Relevant(f.path) }) {
			p.finish(vars)
			found = append(found, p)
		}
	}
	return found
}

// layout knows the folders that give a tree its Ansible structure.
type layout struct {
	// shelves are the folders that hold roles.
	roles, shelves map[string]bool
	// roots hold a roles folder or an ansible.cfg. homes hold group_vars, host_vars, a .j2 file or a lone playbook.
	roots, homes map[string]bool
	// playbooks are the files that are known as such by their content.
	playbooks map[string]bool
}

func survey(paths []string) layout {
	l := layout{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, name := range paths {
		if path.Base(name) == "ansible.cfg" {
			l.roots[path.Dir(name)] = true
		}
		if home, _, found := cutFolder(name, "group_vars", "host_vars"); found {
			l.homes[home] = true
		} else if jinja.HasSuffix(name) {
			l.homes[templateHome(name)] = true
		}
		if role, rest, found := cutFolder(name, "tasks", "defaults", "meta"); found && isYAML(name) && (strings.HasPrefix(rest, "main.") || strings.HasPrefix(rest, "main/")) {
			l.roles[role], l.shelves[path.Dir(role)] = true, true
			if root, _, found := cutFolder(name, "roles"); found {
				l.roots[root] = true
			}
		}
	}
	return l
}

// addLonePlaybooks finds the playbooks about a component that no folder gives away.
func (l layout) addLonePlaybooks(tree template.Tree) {
	names := slices.DeleteFunc(slices.Clone(tree.Paths()), func(name string) bool {
		return !isYAML(name) || !tree.Relevant(name) || l.classify(name).part != unrelated
	})
	for i, holdsPlays := range parallel.Map(names, func(name string) bool {
		content, err := tree.Read(name)
		return err == nil && looksLikePlays(content.Content)
	}) {
		if dir := path.Dir(names[i]); holdsPlays {
			l.playbooks[names[i]], l.homes[dir] = true, true
			if above, _, found := cutFolder(names[i], "playbooks"); found {
				l.homes[above] = true
			}
		}
	}
}

// cutFolder cuts a path around the first folder that has one of the names.
func cutFolder(name string, folders ...string) (before, after string, found bool) {
	for rest := name; ; {
		folder, tail, more := strings.Cut(rest, "/")
		if !more {
			return "", "", false
		}
		if slices.Contains(folders, folder) {
			return path.Clean(name[:len(name)-len(rest)]), tail, true
		}
		rest = tail
	}
}

// nearest returns the closest folder above a path that is in the set.
func nearest(name string, folders map[string]bool) (string, bool) {
	for len(folders) > 0 && name != "." && name != "/" {
		if name = path.Dir(name); folders[name] {
			return name, true
		}
	}
	return "", false
}

func templateHome(name string) string {
	if home, _, found := cutFolder(name, "templates"); found {
		return home
	}
	return path.Dir(name)
}

func isYAML(name string) bool {
	return strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml")
}

// isData reports whether a name has a suffix with which Ansible loads variables.
func isData(name string) bool {
	return isYAML(name) || path.Ext(name) == "" || path.Ext(name) == ".json"
}

// mayNameHost reports whether a file's suffix may be the end of a host's name, as in host_vars/node.example.com.
func mayNameHost(name string) bool {
	return path.Base(path.Dir(name)) == "host_vars" && !jinja.HasSuffix(name)
}

func (l layout) classify(name string) file {
	if len(l.roles)+len(l.homes)+len(l.roots) == 0 {
		return file{}
	}
	data := isData(name)
	if home, _, found := cutFolder(name, "group_vars", "host_vars"); found && (data || mayNameHost(name)) {
		return file{name, groupVars, home}
	}
	if role, found := nearest(name, l.roles); found {
		folder, _, _ := strings.Cut(strings.TrimPrefix(name, role+"/"), "/")
		switch {
		case folder == "templates" || jinja.HasSuffix(name):
			return file{name, templateFile, role}
		case data && (folder == "tasks" || folder == "handlers"):
			return file{name, taskFile, role}
		case data && folder == "meta":
			return file{name, metaFile, role}
		case data && folder == "defaults":
			return file{name, defaultsFile, role}
		case data && folder == "vars":
			return file{name, varsFile, role}
		}
	}
	dir := path.Dir(name)
	beside := func(dir string) bool { return l.roots[dir] || l.homes[dir] }
	switch folder := path.Base(dir); {
	case jinja.HasSuffix(name):
		return file{name, templateFile, templateHome(name)}
	case isYAML(name) && folder == "vars" && beside(path.Dir(dir)):
		return file{name, varsFile, path.Dir(dir)}
	case isYAML(name) && folder == "tasks" && beside(path.Dir(dir)):
		return file{name, taskFile, path.Dir(dir)}
	case mayBeInventory(name) && (inInventoryFolder(name) || beside(dir) && (!isYAML(name) || hasUsualName(name))):
		return file{name, inventoryFile, dir}
	case mayBeInventory(name) && hasUsualName(name) && l.isNearRoot(dir):
		return file{name, inventoryFile, dir}
	case isYAML(name) && (beside(dir) || l.playbooks[name] || inPlaybookFolder(name) || inInventoryFolder(dir)):
		// One that turns out to be an inventory is taken as such.
		return file{name, playbook, dir}
	}
	return file{}
}

// isNearRoot reports whether a folder is one such as environments/prod, a level or two below a project's.
func (l layout) isNearRoot(dir string) bool {
	_, _, installed := cutFolder(dir+"/", "files", "templates", "etc")
	return !installed && (l.roots[path.Dir(dir)] || l.roots[path.Dir(path.Dir(dir))])
}

// inPlaybookFolder reports whether a file lies below a folder that is named for playbooks, or for Ansible.
func inPlaybookFolder(name string) bool {
	if _, _, generated := cutFolder(name, "files", "templates"); generated {
		return false
	}
	_, _, found := cutFolder(name, "playbooks", "playbook", "plays", "ansible")
	return found
}

// root returns the folder of the project that a file belongs to.
func (l layout) root(f file) string {
	if root, found := nearest(f.path, l.roots); found {
		return root
	}
	if role, found := nearest(f.path, l.roles); found {
		return outermost(role, l.shelves)
	}
	// Without roles, inventories and templates belong with the outermost playbook folder above them.
	return outermost(f.owner, l.homes)
}

// outermost returns the highest folder above a path that is in the set, or else the path.
func outermost(name string, folders map[string]bool) string {
	for above, found := nearest(name, folders); found; above, found = nearest(name, folders) {
		name = above
	}
	return name
}
