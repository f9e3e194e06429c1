// Package projects finds the templates of every supported language in a tree.
package projects

import "github.com/kubevet/kubevet/engine/internal/template"

// Find returns the tree's projects, in a fixed order.
func Find(tree template.Tree, vars template.Vars) []template.Project {
	finders := []func(template.Tree, template.Vars) []template.Project{}
	var found []template.Project
	for _, find := range finders {
		found = append(found, find(tree, vars)...)
	}
	return found
}
