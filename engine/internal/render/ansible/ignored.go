package ansible

import (
	"path"
	"slices"
)

// ValueFiles returns those of some files outside a tree that would be its inventories or vars files.
func ValueFiles(tree, outside []string) []string {
	l := survey(slices.Concat(tree, outside))
	return slices.DeleteFunc(slices.Clone(outside), func(name string) bool {
		part := l.classify(name).part
		return part != groupVars && part != varsFile && (part != inventoryFile || !hasUsualName(name) && path.Ext(name) != ".ini")
	})
}
