// Package projects finds the templates of every supported language in a tree.
package projects

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/render/ansible"
	"github.com/kubevet/kubevet/engine/internal/render/erb"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/engine/internal/render/helm"
	"github.com/kubevet/kubevet/engine/internal/render/kubekey"
	"github.com/kubevet/kubevet/engine/internal/render/puppet"
	"github.com/kubevet/kubevet/engine/internal/render/salt"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/render/terraform"
)

// Find returns the tree's projects, in a fixed order. No file belongs to two.
func Find(tree template.Tree, vars template.Vars) []template.Project {
	var all []template.Project
	for _, find := range []func(template.Tree, template.Vars) []template.Project{helm.Find, kubekey.Find, terraform.Find, erb.Find, puppet.Find, salt.Find, ansible.Find, salt.FindStrays, gotemplate.FindStrays} {
		found := find(tree, vars)
		if len(found) > 0 {
			all, tree = append(all, found...), without(tree, found)
		}
	}
	return all
}

// rest is a tree that lists only some of its files.
type rest struct {
	template.Tree
	paths []string
}

func (r rest) Paths() []string { return r.paths }

func without(tree template.Tree, owners []template.Project) template.Tree {
	return rest{tree, slices.DeleteFunc(slices.Clone(tree.Paths()), func(path string) bool {
		return slices.ContainsFunc(owners, func(p template.Project) bool { return p.Owns(path) })
	})}
}
