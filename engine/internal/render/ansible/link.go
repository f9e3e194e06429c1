package ansible

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// link joins the projects that only work together, and returns those that are left. Playbooks get the roles that they
// name from a submodule, a collection or a folder of roles, and roles get the inventories that are kept beside them.
func link(projects []*project) []*project {
	if len(projects) == 1 {
		return projects
	}
	libraries := slices.DeleteFunc(slices.Clone(projects), func(p *project) bool { return len(p.roles) == 0 })
	submodules := submodulesOf(projects[0].tree)
	isVendored := func(p *project) bool {
		return strings.Contains("/"+p.dir, "/ansible_collections/") || slices.ContainsFunc(submodules, func(dir string) bool { return contains(dir, p.dir) })
	}
	absorbed := map[*project]bool{}
	for _, p := range projects {
		var supplied []*project
		for _, other := range libraries {
			switch {
			case other == p || absorbed[p] || isTest(p.dir+"/"):
			case !p.uses(other, isVendored(other)):
				if !signs.IsExample(p.dir) && !isVendored(p) && p.supplies(other) {
					supplied = append(supplied, other)
				}
			case len(p.inventories)+len(p.homes) == 0 && contains(other.dir, p.dir):
				other.index(p.candidates)
				absorbed[p] = true
			default:
				whole := !isVendored(other) && !other.hasOwnInventory()
				p.borrow(other, whole)
				absorbed[other] = absorbed[other] || whole || isVendored(other)
			}
		}
		for _, other := range nearestTo(p, supplied) {
			switch {
			case len(p.playbooks)+len(p.roles) == 0 && (isVendored(other) || !other.hasOwnInventory()):
				other.index(keep(p.candidates, func(f file) bool { return f.part != templateFile }))
				absorbed[p] = !slices.ContainsFunc(p.candidates, func(f file) bool { return f.part == templateFile })
			case isVendored(other):
				p.borrow(other, true)
				absorbed[other] = true
			}
		}
	}
	if left := slices.DeleteFunc(slices.Clone(projects), func(p *project) bool { return absorbed[p] }); len(left) > 0 {
		return left
	}
	// Each has borrowed from another.
	return projects[:1]
}

// nearestTo returns those of some projects that lie in the lowest folder above another that has any.
func nearestTo(p *project, others []*project) []*project {
	for dir := p.dir; len(others) > 0; dir = path.Dir(dir) {
		if inside := keep(others, func(other *project) bool { return contains(dir, other.dir) }); len(inside) > 0 {
			return inside
		}
	}
	return nil
}

var submodulePath = regexp.MustCompile(`(?m)^[ \t]*path[ \t]*=[ \t]*(\S+)`)

func submodulesOf(tree template.Tree) (dirs []string) {
	if !template.Has(tree, ".gitmodules") {
		return nil
	}
	if file, err := tree.Read(".gitmodules"); err == nil {
		for _, match := range submodulePath.FindAllStringSubmatch(file.Content, -1) {
			dirs = append(dirs, path.Clean(match[1]))
		}
	}
	return dirs
}

// contains reports whether a path is a folder, or lies below it.
func contains(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// uses reports whether the project names a playbook of another, or a role that only the other has, where Ansible would look.
func (p *project) uses(other *project, vendored bool) bool {
	return slices.ContainsFunc(p.references, func(ref reference) bool {
		if ref.kind == toPlaybook {
			return slices.ContainsFunc(other.playbooks, func(f file) bool { return p.playbookNamed(ref.name, ref.from) == f.path })
		}
		if ref.kind != toRole || p.isSample(ref.from.path) || p.roleNamed(ref.name, ref.from.path) != "" {
			return false
		}
		role := other.roleNamed(ref.name, ref.from.path)
		onPath := slices.ContainsFunc(p.settings.rolePaths, func(dir string) bool { return contains(dir, role) })
		return role != "" && (vendored || onPath || len(other.playbooks) == 0 || role == path.Join(path.Dir(ref.from.path), ref.name))
	})
}

// supplies reports whether the project's inventories have variables for another's roles, or groups for its plays.
func (p *project) supplies(other *project) bool {
	for name, all := range p.definitions {
		isDefault := func(d *definition) bool { return d.file.part == defaultsFile }
		if slices.ContainsFunc(other.definitions[name], isDefault) && slices.ContainsFunc(all, func(d *definition) bool { return d.file.part == groupVars }) {
			return true
		}
	}
	return slices.ContainsFunc(p.inventories, func(s inventorySource) bool { return slices.ContainsFunc(s.groups, other.targeted.has) })
}

// borrow takes in another project's roles and playbooks. Unless runs is set, a playbook counts only where it is imported.
func (p *project) borrow(other *project, runs bool) {
	files := slices.DeleteFunc(slices.Clone(other.candidates), func(f file) bool {
		return other.files[f.path].part == inventoryFile || f.part == inventoryFile
	})
	for _, f := range files {
		p.borrowed[f.path] = !runs || f.part != playbook
	}
	p.index(files)
}

func (p *project) hasOwnInventory() bool {
	return slices.ContainsFunc(p.inventories, func(s inventorySource) bool {
		return s.hasHosts && contains(p.dir, s.path) && !p.isSample(s.path) && !s.isSample(p.dir)
	})
}
