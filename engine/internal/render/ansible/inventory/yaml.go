package inventory

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

var groupKeys = []string{"hosts", "children", "vars"}

// IsYAML reports whether a document has the shape of an inventory: groups, some of them with hosts, children or vars.
func IsYAML(document *yaml.Node) bool {
	found := false
	for _, group := range document.Members() {
		if group.Value != nil && group.Value.Kind != yaml.Map && group.Value.Kind != yaml.Null {
			return false
		}
		found = found || slices.ContainsFunc(groupKeys, func(key string) bool { return group.Value.Get(key) != nil })
	}
	return found
}

// AddYAML reads a YAML or JSON file. It passes over the parts that Ansible refuses, and returns the first of them.
func (inv *Inventory) AddYAML(document *yaml.Node) (first *source.Error) {
	for _, group := range document.Members() {
		first = cmp.Or(first, inv.addGroup(group))
	}
	return first
}

func (inv *Inventory) addGroup(written yaml.Entry) (first *source.Error) {
	group := inv.group(written.Key.String())
	for _, section := range written.Value.Members() {
		key, members := section.Key.String(), section.Value.Members()
		if section.Value.Is(yaml.String) {
			members = []yaml.Entry{{Key: section.Value.Value}}
		} else if section.Value.Is(yaml.List) && slices.Contains(groupKeys, key) {
			// Ansible warns, and goes on with the hosts that it has read so far.
			fault := refusal(section.Key.Span(), key+" must be a map, so its lines take a colon and no dash")
			fault.Unevaluated, first = true, cmp.Or(first, fault)
		}
		for _, member := range members {
			switch key {
			case "vars":
				group.set(member)
			case "hosts":
				if limit := inv.addHosts(member.Key, group.Name, member.Value.Members()); limit != nil {
					return limit
				}
			case "children":
				if first = cmp.Or(first, inv.addGroup(member)); !inv.AddChild(group.Name, member.Key.String()) {
					first = cmp.Or(first, refusal(member.Key.Span(), holdsItself))
				}
			}
		}
	}
	return first
}
