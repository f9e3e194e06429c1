package ansible

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// settings are those of an ansible.cfg that bear on what is written.
type settings struct {
	// mergesMaps says that a map adds to weaker definitions, instead of replacing them.
	mergesMaps bool
	// privateRoles says that a role's variables do not reach the other roles of its play.
	privateRoles bool
	// inventories and rolePaths are paths in the tree.
	inventories, rolePaths []string
}

var setting = regexp.MustCompile(`(?m)^(\w+)[ \t]*[=:][ \t]*([^;\r\n]*)`)

func readSettings(tree template.Tree, dir string) (s settings) {
	name := path.Join(dir, "ansible.cfg")
	if !template.Has(tree, name) {
		return s
	}
	file, err := tree.Read(name)
	if err != nil {
		return s
	}
	paths := func(list, separator string) (all []string) {
		for item := range strings.SplitSeq(list, separator) {
			if item = strings.TrimSpace(item); item != "" && !strings.ContainsAny(item[:1], "/~$") {
				all = append(all, path.Join(dir, item))
			}
		}
		return all
	}
	for _, match := range setting.FindAllStringSubmatch(file.Content, -1) {
		switch value := strings.TrimSpace(match[2]); match[1] {
		case "hash_behaviour":
			s.mergesMaps = value == "merge"
		case "private_role_vars":
			s.privateRoles = slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value))
		case "inventory":
			s.inventories = paths(value, ",")
		case "roles_path":
			s.rolePaths = paths(value, ":")
		}
	}
	return s
}
