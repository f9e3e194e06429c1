package yaml

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// WithEntry returns a copy of a map in which a key has another value, or none.
func WithEntry(node *Node, key source.Text, value *Node) *Node {
	changed := *node
	changed.Entries = slices.DeleteFunc(slices.Clone(node.Entries), func(e Entry) bool { return e.Key.String() == key.String() })
	if !key.Known() {
		changed.Open = true
	} else if value != nil {
		changed.Entries = append(changed.Entries, Entry{Key: key, Value: value})
	}
	return &changed
}

// Nest wraps a value in maps that no file holds.
func Nest(value *Node, keys ...string) *Node {
	for _, key := range slices.Backward(keys) {
		value = WithEntry(&Node{Kind: Map}, source.Plain(key), value)
	}
	return value
}

// NewString returns a string that no parser has made.
func NewString(text source.Text) *Node {
	return &Node{Kind: String, Value: text, Raw: text}
}

// NewUnknown returns a value that may be anything.
func NewUnknown(at source.Span) *Node {
	hole := source.Hole("value", at)
	return &Node{Kind: Unknown, Value: hole, Raw: hole}
}
