package yaml

import "slices"

// Merge applies a JSON merge patch (RFC 7386): maps merge deeply, null removes
// a key, and anything else replaces. Every value keeps its place, and neither
// argument is changed.
func Merge(base, patch *Node) *Node {
	if patch == nil {
		return base
	}
	if patch.Kind != Map {
		return patch
	}
	merged := &Node{Kind: Map, Flow: patch.Flow, Raw: patch.Raw, Open: patch.Open || base.Is(Unknown)}
	members := members{}
	if base.Is(Map) {
		members.entries = slices.Clone(base.Entries)
		merged.Open = merged.Open || base.Open
		if patch.Span().IsZero() {
			merged.Raw = base.Raw
		}
	}
	for _, entry := range patch.Entries {
		at := members.find(entry.Key.String())
		var old *Node
		if at >= 0 {
			old = members.entries[at].Value
		}
		if entry.Value.Kind == Null {
			entry.Value = nil
		} else {
			entry.Value = Merge(old, entry.Value)
		}
		members.put(at, entry)
	}
	merged.Entries = slices.DeleteFunc(members.entries, func(e Entry) bool { return e.Value == nil })
	return merged
}
