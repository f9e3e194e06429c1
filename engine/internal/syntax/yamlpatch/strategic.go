package yamlpatch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const (
	directiveKey   = "$patch"
	retainKey      = "$retainKeys"
	deletionPrefix = "$deleteFromPrimitiveList/"
	orderPrefix    = "$setElementOrder/"
)

// WithDirectives returns the text of a patch without the holes that its directives were taken for, as they look like variables.
func WithDirectives(text source.Text) source.Text {
	var b source.Builder
	for {
		start, end := source.FindHole(text.String())
		if start < 0 {
			b.Write(text)
			return b.Text()
		}
		hole := text.Slice(start, end)
		if at := hole.Span(); !at.IsZero() {
			if written := at.String(); written == directiveKey || written == retainKey || written+"/" == deletionPrefix || written+"/" == orderPrefix {
				hole = source.Mapped(written, at)
			}
		}
		b.Write(text.Slice(0, start))
		b.Write(hole)
		text = text.From(end)
	}
}

// Strategic applies a strategic merge patch as k8s.io/apimachinery does, and returns its first failure. It is a merge
// patch but for the lists that are merged and the keys that start with a dollar sign. $setElementOrder is dropped.
func Strategic(target, patch *yaml.Node, lists Lists) (*yaml.Node, *Failure) {
	switch {
	case patch == nil || patch.Kind == yaml.Null:
		return target, nil
	case patch.Kind != yaml.Map && patch.Kind != yaml.Unknown:
		return target, &Failure{Cause: NotObject, At: patch.Head()}
	case target == nil:
		target = &yaml.Node{Kind: yaml.Map, Open: true}
	}
	m := merger{lists: lists}
	merged := m.value(target, patch, "")
	return merged, m.failure
}

type merger struct {
	lists   Lists
	failure *Failure
}

func (m *merger) fail(failure Failure) { m.failure = cmp.Or(m.failure, &failure) }

// value merges one value into another. It returns nil for one that is removed.
func (m *merger) value(base, patch *yaml.Node, path string) *yaml.Node {
	key, merged := m.lists[path]
	if base.Is(yaml.Unknown) && (patch.Kind == yaml.Map || patch.Kind == yaml.List && merged) {
		base = &yaml.Node{Kind: patch.Kind, Open: true}
	}
	switch {
	case !base.Is(patch.Kind) || patch.Kind == yaml.Null:
		return taken(patch)
	case patch.Kind == yaml.Map:
		return m.object(base, patch, path)
	case patch.Kind == yaml.List && merged:
		return m.list(base, patch, path, key)
	}
	return patch
}

// taken returns a part of a patch that has nothing to merge with: without nulls, and without the maps that hold a directive.
func taken(patch *yaml.Node) *yaml.Node {
	if patch.Kind == yaml.Null || patch.Get(directiveKey) != nil {
		return nil
	}
	kept := *patch
	kept.Entries, kept.Items = nil, nil
	for _, entry := range patch.Entries {
		if entry.Value = taken(entry.Value); entry.Value != nil {
			kept.Entries = append(kept.Entries, entry)
		}
	}
	for _, item := range patch.Items {
		if item.Kind != yaml.Null {
			item = taken(item)
		}
		if item != nil {
			kept.Items = append(kept.Items, item)
		}
	}
	return &kept
}

func (m *merger) object(base, patch *yaml.Node, path string) *yaml.Node {
	switch directive, found := patch.Entry(directiveKey); {
	case !found:
	case directive.Value.String() == "replace":
		return yaml.WithEntry(patch, directive.Key, nil)
	case directive.Value.String() == "delete":
		return &yaml.Node{Kind: yaml.Map, Raw: patch.Raw}
	case !directive.Value.Value.Known():
		return yaml.NewUnknown(patch.Span())
	default:
		m.fail(Failure{Cause: UnknownDirective, Subject: directive.Value.String(), At: directive.Value.Span()})
	}
	merged := *base
	merged.Entries, merged.Open = slices.Clone(base.Entries), base.Open || patch.Open
	if base.Span().IsZero() {
		merged.Raw = patch.Raw
	}
	if retained := patch.Get(retainKey); !isOpen(retained) {
		names := identities(retained.Items, "")
		merged.Entries = slices.DeleteFunc(merged.Entries, func(entry yaml.Entry) bool { return names[entry.Key.String()] == nil })
	}
	positions := map[string]int{}
	for i, entry := range merged.Entries {
		positions[entry.Key.String()] = i
	}
	for _, entry := range patch.Entries {
		key, deletes := strings.CutPrefix(entry.Key.String(), deletionPrefix)
		at, exists := positions[key]
		switch {
		case key == directiveKey, key == retainKey, strings.HasPrefix(key, orderPrefix), deletes && !exists:
		case deletes:
			merged.Entries[at].Value = without(merged.Entries[at].Value, entry.Value.Items, "")
		case exists:
			entry.Value = m.value(merged.Entries[at].Value, entry.Value, below(path, key))
			merged.Entries[at] = entry
		default:
			var hidden *yaml.Node
			if base.Open {
				hidden = yaml.NewUnknown(entry.Key.Span())
			}
			entry.Value = m.value(hidden, entry.Value, below(path, key))
			merged.Entries = append(merged.Entries, entry)
		}
	}
	merged.Entries = slices.DeleteFunc(merged.Entries, func(entry yaml.Entry) bool { return entry.Value == nil })
	return &merged
}

// identity returns what an item is matched by: a key's value, or itself in a list of scalars.
func identity(item *yaml.Node, key string) *yaml.Node {
	if key == "" {
		return item
	}
	return item.Get(key)
}

// identities returns the positions of a list's items by what they are matched by.
func identities(items []*yaml.Node, key string) map[string][]int {
	positions := map[string][]int{}
	for i, item := range items {
		if name := identity(item, key); name != nil {
			positions[name.String()] = append(positions[name.String()], i)
		}
	}
	return positions
}

// without returns a list without the items that match some others.
func without(list *yaml.Node, removed []*yaml.Node, key string) *yaml.Node {
	if !list.Is(yaml.List) {
		return list
	}
	kept, names := *list, identities(removed, key)
	kept.Items = slices.DeleteFunc(slices.Clone(list.Items), func(item *yaml.Node) bool { return names[identity(item, key).String()] != nil })
	return &kept
}

func (m *merger) list(base, patch *yaml.Node, path, key string) *yaml.Node {
	var plain, deleted []*yaml.Node
	replaces := false
	for _, item := range patch.Items {
		switch directive := item.Get(directiveKey); {
		case directive.String() == "replace":
			replaces = true
		case directive != nil && directive.Value.Known() && directive.String() != "delete":
			m.fail(Failure{Cause: UnknownDirective, Subject: directive.String(), At: directive.Span()})
		case directive != nil:
			deleted = append(deleted, item)
		default:
			plain = append(plain, item)
		}
	}
	for _, item := range slices.Concat(deleted, plain) {
		if identity(item, key) == nil && !isOpen(item) {
			m.fail(Failure{Cause: MissingMergeKey, Subject: key, At: item.Head()})
		}
	}
	if replaces {
		return &yaml.Node{Kind: yaml.List, Items: plain, Open: patch.Open, Flow: patch.Flow, Raw: patch.Raw}
	}
	merged := without(base, deleted, key)
	merged.Open = merged.Open || patch.Open
	if base.Span().IsZero() {
		merged.Raw = patch.Raw
	}
	before, positions := len(merged.Items), identities(merged.Items, key)
	var named []int
	for _, item := range plain {
		name := identity(item, key)
		if at := positions[name.String()]; name != nil && at != nil {
			if key != "" {
				merged.Items[at[0]] = m.object(merged.Items[at[0]], item, path)
			}
			named = append(named, at...)
			continue
		}
		// It may be an item that the list does not show, or shows under another name.
		if item.Kind == yaml.Map && (base.Open || !name.Text().Known()) {
			item = m.object(&yaml.Node{Kind: yaml.Map, Open: true}, item, path)
		}
		positions[name.String()] = []int{len(merged.Items)}
		named, merged.Items = append(named, len(merged.Items)), append(merged.Items, item)
	}
	merged.Items = ordered(merged.Items, named, before)
	return merged
}

// ordered gives the items that a patch names the patch's order. One of the others goes first only if it stood before the
// next named one, so a new item, which is one from a given position on, comes as early as it can.
func ordered(items []*yaml.Node, named []int, firstNew int) []*yaml.Node {
	isNamed, placed := make([]bool, len(items)), make([]bool, len(items))
	for _, at := range named {
		isNamed[at] = true
	}
	result := make([]*yaml.Node, 0, len(items))
	other := 0
	othersBefore := func(end int) {
		for ; other < end; other++ {
			if !isNamed[other] {
				result = append(result, items[other])
			}
		}
	}
	for _, at := range named {
		if placed[at] {
			continue
		}
		if at < firstNew {
			othersBefore(at)
		}
		result, placed[at] = append(result, items[at]), true
	}
	othersBefore(len(items))
	return result
}
