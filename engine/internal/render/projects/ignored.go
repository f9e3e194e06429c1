package projects

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/ansible"
	"github.com/kubevet/kubevet/engine/internal/render/terraform"
)

// ValueFiles returns those of some files outside a tree that would give its templates values:
// Ansible's inventories and vars files, Salt's pillar, Hiera's data and tfvars files.
func ValueFiles(tree, outside []string) []string {
	files := append(ansible.ValueFiles(tree, outside), terraform.ValueFiles(outside)...)
	for _, name := range outside {
		if slices.ContainsFunc(strings.Split(name, "/"), func(folder string) bool {
			return folder == "pillar" || folder == "pillars" || folder == "hieradata"
		}) {
			files = append(files, name)
		}
	}
	return files
}
