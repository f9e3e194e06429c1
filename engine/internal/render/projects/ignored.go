package projects

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/ansible"
)

// ValueFiles returns those of some files outside a tree that would give its templates values:
// Ansible's inventories and vars files, Salt's pillar and Hiera's data.
func ValueFiles(tree, outside []string) []string {
	files := ansible.ValueFiles(tree, outside)
	for _, name := range outside {
		if slices.ContainsFunc(strings.Split(name, "/"), func(folder string) bool {
			return folder == "pillar" || folder == "pillars" || folder == "hieradata"
		}) {
			files = append(files, name)
		}
	}
	return files
}
