package talos

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file merges a strategic patch as Talos does. A test compares it with talosctl.

// merge applies one document of a strategic patch: first what it deletes, and then the rest.
func (c *config) merge(patch *yaml.Node) {
	d := documentOf(patch)
	c.decoded = c.find("", "") >= 0
	rest := c.applyDeletions(d)
	switch at := c.find(d.kind, d.name); {
	case rest == nil:
	case at < 0:
		c.documents = append(c.documents, document{d.kind, d.name, rest})
	default:
		c.documents[at].node = c.mergeValue(c.documents[at].node, rest, place{d.section(), field{form: sectionForm}})
	}
}

// place is where a value stands: its section, if it is one, and the field that it is or lies in.
type place struct {
	section string
	field
}

func (p place) at(key string) place {
	switch p.form {
	case sectionForm, sectionsForm:
		return place{below(p.section, key), sections()[p.section][key]}
	case argsForm:
		return place{field: field{form: textForm, replaces: true}}
	}
	return place{field: field{form: p.form}}
}

// has reports whether a section has a key, set or not. The table need not list all those of machine and cluster.
func (p place) has(key string) bool {
	_, listed := sections()[p.section][key]
	return p.form == sectionForm && (listed || isOuter(p.section))
}

func (c *config) mergeValue(old, patch *yaml.Node, at place) *yaml.Node {
	switch {
	case old == nil || old.Is(yaml.Null):
		return patch
	case patch.Is(yaml.Null), isZero(patch, at) && patch.Kind == old.Kind, at.replaces && patch.Is(yaml.Map) && old.Is(yaml.Map) && patch.Entries == nil && !patch.Open:
		return old
	case at.replaces:
		return patch
	case old.Is(yaml.Unknown) && (patch.Is(yaml.Map) || patch.Is(yaml.List)):
		open := *patch
		open.Open = true
		return &open
	case old.Kind != patch.Kind:
		if at.form == freeForm && !old.Is(yaml.Unknown) && !patch.Is(yaml.Unknown) && old.Value.Known() && patch.Value.Known() {
			c.fail("type", patch.Raw, "")
		}
		return patch
	case patch.Is(yaml.Map):
		return c.mergeMap(old, patch, at)
	case patch.Is(yaml.List):
		return c.mergeList(old, patch, at)
	}
	return patch
}

// isZero reports a scalar that Talos takes for no value, so that the earlier one stays.
func isZero(node *yaml.Node, at place) bool {
	return node.Is(yaml.String) && node.String() == "" || at.form == freeForm && node.Is(yaml.Int) && node.String() == "0"
}

func (c *config) mergeMap(old, patch *yaml.Node, at place) *yaml.Node {
	merged := *patch
	merged.Open, merged.Entries = old.Open || patch.Open, slices.Clone(old.Entries)
	index := make(map[string]int, len(old.Entries))
	for i, entry := range old.Entries {
		index[entry.Key.String()] = i
	}
	for _, entry := range patch.Entries {
		key := entry.Key.String()
		i, found := index[key]
		if !found {
			merged.Entries = append(merged.Entries, entry)
			continue
		}
		earlier := merged.Entries[i].Value
		if at.form == argsForm {
			c.noteLostItems(entry.Key, earlier, entry.Value)
		}
		if entry.Value = c.mergeValue(earlier, entry.Value, at.at(key)); entry.Value != earlier {
			merged.Entries[i] = entry
		}
	}
	return &merged
}

func (c *config) mergeList(old, patch *yaml.Node, at place) *yaml.Node {
	merged := *patch
	merged.Open, merged.Items = old.Open || patch.Open, slices.Clone(old.Items)
	index := map[string]int{}
	for i, item := range slices.Backward(old.Items) {
		index[item.Get("name").String()] = i
	}
	for _, item := range patch.Items {
		name := item.Get("name").String()
		if i, found := index[name]; found && at.byName {
			merged.Items[i] = c.mergeValue(merged.Items[i], item, at)
		} else {
			index[name], merged.Items = len(merged.Items), append(merged.Items, item)
		}
	}
	return &merged
}

// directive is the key that makes a map of a patch delete what it stands for.
const directive = "$patch"

func isDeletion(node *yaml.Node) bool { return node.Get(directive).String() == "delete" }

// applyDeletions returns the document without them, or nil if nothing else is left.
func (c *config) applyDeletions(patch document) *yaml.Node {
	at := c.find(patch.kind, patch.name)
	if isDeletion(patch.node) {
		c.deletes = true
		if at >= 0 {
			c.documents = slices.Delete(c.documents, at, at+1)
		}
		return nil
	}
	var old *yaml.Node
	if at >= 0 {
		old = c.documents[at].node
	}
	changed, rest := c.delete(old, patch.node, place{patch.section(), field{form: sectionForm}}, at >= 0)
	if at >= 0 {
		c.documents[at].node = changed
	}
	return rest
}

// delete returns a value without what a patch deletes in it, and the patch without those deletions, or nil if they are all of it.
// Strict says that a deletion which finds nothing is a fault.
func (c *config) delete(old, patch *yaml.Node, at place, strict bool) (changed, rest *yaml.Node) {
	strict = strict && at.form != otherForm && at.form != "" && !distribution.IsOpen(old)
	left := *patch
	left.Entries, left.Items = nil, nil
	for _, entry := range patch.Entries {
		key := entry.Key.String()
		earlier, found := old.Entry(key)
		if isDeletion(entry.Value) {
			c.deletes = true
			if found {
				old = yaml.WithEntry(old, earlier.Key, nil)
			} else if strict && c.exact && (!at.has(key) || !old.Is(yaml.Map)) {
				c.fail("delete", entry.Key, key)
			}
			continue
		}
		value := earlier.Value
		if value, entry.Value = c.delete(value, entry.Value, at.at(key), strict); value != earlier.Value {
			old = with(old, key, value)
		}
		if entry.Value != nil {
			left.Entries = append(left.Entries, entry)
		}
	}
	for _, item := range patch.Items {
		if isDeletion(item) {
			old, c.deletes = c.deleteItem(old, item, strict), true
		} else {
			left.Items = append(left.Items, item)
		}
	}
	if len(left.Entries)+len(left.Items) == 0 && len(patch.Entries)+len(patch.Items) > 0 && !patch.Open {
		return old, nil
	}
	return old, &left
}

// deleteItem takes out the first item of a list that has the first key of a deletion, with the same value.
func (c *config) deleteItem(list, deletion *yaml.Node, strict bool) *yaml.Node {
	first := deletion.Entries[0]
	if first.Key.String() == directive {
		first = deletion.Entries[min(1, len(deletion.Entries)-1)]
	}
	at := slices.IndexFunc(list.Elements(), func(item *yaml.Node) bool { return item.Get(first.Key.String()).String() == first.Value.String() })
	switch {
	case at >= 0:
		changed := *list
		changed.Items = slices.Delete(slices.Clone(list.Items), at, at+1)
		return &changed
	case strict && c.exact && first.Value.Text().Known():
		c.fail("delete", first.Value.Text(), cmp.Or(first.Value.String(), first.Key.String()))
	}
	return list
}
