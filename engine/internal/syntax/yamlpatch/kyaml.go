package yamlpatch

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Kyaml applies a strategic merge patch as kustomize does, with kyaml's merge2. It differs from [Strategic] in these ways:
//
//   - The items that the patch names come first in their list.
//   - "$patch: delete" removes a map, and at the top it gives nil.
//   - A map, a list and a scalar cannot take each other's place.
//   - A key without a value is dropped from the target too.
//   - A scalar stays a string if quoted reports that the target had it in quotes.
func Kyaml(target, patch *yaml.Node, lists Lists, quoted func(*yaml.Node) bool) (*yaml.Node, *Failure) {
	m := kyamlMerger{merger{lists: lists}, quoted}
	merged := m.walk(target, patch, "")
	return merged, m.failure
}

type kyamlMerger struct {
	merger
	quoted func(*yaml.Node) bool
}

func isNull(node *yaml.Node) bool { return node == nil || node.Kind == yaml.Null }

func shapeOf(node *yaml.Node) string {
	switch node.Kind {
	case yaml.Map:
		return "a map"
	case yaml.List:
		return "a list"
	}
	return "a single value"
}

// walk merges one value into another. Either may be nil, and so is the result if the value is removed.
func (m *kyamlMerger) walk(base, patch *yaml.Node, path string) *yaml.Node {
	switch {
	case patch.Is(yaml.Null), patch == nil && isNull(base) && (base == nil || base.Raw.Len() == 0):
		return nil
	case patch == nil && (base.Kind == yaml.Null || base.Kind == yaml.Unknown):
		return base
	case patch.Is(yaml.Unknown):
		return patch
	case base.Is(yaml.Unknown):
		if base = (&yaml.Node{Kind: patch.Kind, Open: true, Raw: patch.Raw}); patch.Kind != yaml.Map && patch.Kind != yaml.List {
			return patch
		}
	case isNull(base):
		base = patch
	case patch != nil && shapeOf(base) != shapeOf(patch):
		m.fail(Failure{Cause: OtherShape, Subject: shapeOf(base) + " at " + path + ", and not " + shapeOf(patch), At: patch.Head()})
		base = patch
	}
	switch key, merged := m.lists[path]; {
	case base.Kind == yaml.Map:
		return m.members(base, patch, path)
	case base.Kind == yaml.List && merged:
		return m.items(base, patch, path, key)
	case patch != nil && patch.Kind != yaml.String && base.Kind == yaml.String && m.quoted(base):
		return yaml.NewString(patch.Raw)
	}
	return cmp.Or(patch, base)
}

// directive returns the value of $patch, which is "merge" if there is none.
func (m *kyamlMerger) directive(node *yaml.Node) string {
	value := node.Get(directiveKey)
	if value != nil && !slices.Contains([]string{"merge", "replace", "delete"}, value.String()) {
		m.fail(Failure{Cause: UnknownDirective, Subject: value.String(), At: value.Span()})
	}
	return cmp.Or(value.String(), "merge")
}

func (m *kyamlMerger) members(base, patch *yaml.Node, path string) *yaml.Node {
	switch m.directive(patch) {
	case "delete":
		return nil
	case "replace":
		base = patch
	}
	changes := make(map[string]yaml.Entry, len(patch.Members()))
	for _, entry := range patch.Members() {
		changes[entry.Key.String()] = entry
	}
	merged := *base
	merged.Entries = make([]yaml.Entry, 0, len(base.Entries))
	add := func(entry yaml.Entry, old *yaml.Node) {
		key := entry.Key.String()
		change := changes[key]
		delete(changes, key)
		// A key that only leads to other keys stays at its place in the target.
		if change.Value != nil && (!old.Is(yaml.Map) || change.Shadowed != nil) {
			entry = change
		}
		if entry.Value = m.walk(old, change.Value, below(path, key)); entry.Value != nil && (key != directiveKey || change.Value == nil) {
			merged.Entries = append(merged.Entries, entry)
		}
	}
	for _, entry := range base.Entries {
		add(entry, entry.Value)
	}
	for _, entry := range patch.Members() {
		if _, isNew := changes[entry.Key.String()]; isNew {
			add(entry, nil)
		}
	}
	return &merged
}

func (m *kyamlMerger) items(base, patch *yaml.Node, path, key string) *yaml.Node {
	isDirective := func(item *yaml.Node) bool { return len(item.Entries) == 1 && item.Get(directiveKey) != nil }
	if at := slices.IndexFunc(patch.Elements(), isDirective); at >= 0 {
		switch m.directive(patch.Items[at]) {
		case "delete":
			return nil
		case "replace":
			base = patch
		}
	}
	merged := *base
	merged.Items = nil
	positions, named := identities(base.Items, key), identities(patch.Elements(), key)
	for i, item := range patch.Elements() {
		name := identity(item, key)
		switch at := positions[name.String()]; {
		case isDirective(item):
		case name == nil:
			m.fail(Failure{Cause: MissingMergeKey, Subject: key, At: item.Head()})
		case named[name.String()][0] != i:
		case at == nil:
			merged.Items = append(merged.Items, m.walk(nil, item, path))
		case item.Get(directiveKey).String() == "replace" && base != patch:
			// kyaml puts the target's item back.
			merged.Items = append(merged.Items, base.Items[at[0]])
		default:
			merged.Items = append(merged.Items, m.walk(base.Items[at[0]], item, path))
		}
	}
	for _, item := range base.Items {
		if name := identity(item, key); !isDirective(item) && (name == nil || named[name.String()] == nil) {
			merged.Items = append(merged.Items, m.walk(item, nil, path))
		}
	}
	merged.Items = slices.DeleteFunc(merged.Items, func(item *yaml.Node) bool { return item == nil })
	return &merged
}
