// Package yaml reads YAML and JSON into values that know their positions. Programs differ in what they accept and in
// how they type and merge values, so each [Reader] imitates one family of them.
package yaml

import "github.com/kubevet/kubevet/engine/internal/base/source"

// Kind is the JSON type that Kubernetes gives a node.
type Kind uint8

// The kinds of node. A plain scalar with a hole is Unknown, since its type
// depends on what fills the hole; a quoted one is a String.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	Map
	List
	Unknown
)

// Node is a value with its place. Its methods accept a nil node, which is an
// absent value, so that look-ups can be chained.
type Node struct {
	Kind Kind
	// Open says that a map or list may have more members than it shows,
	// because a hole stands in place of a key or of whole lines. A member whose
	// key holds a hole is left out.
	Open bool
	// Flow says that a map or list is written between brackets.
	Flow bool
	// Tagged says that a scalar has a tag that YAML does not define, such as
	// !vault. Kubernetes reads it as a string.
	Tagged bool
	// Binary says that a scalar has the tag !!binary. Value is then what Kubernetes makes of it, which is not all bytes.
	Binary bool
	// Value is a scalar's text. A Bool is "true" or "false", and a number is in
	// decimal, however they are spelt.
	Value source.Text
	// Raw is the node as it is written, with its quotes.
	Raw source.Text
	// Entries are a map's members in order, merges applied, one for each key.
	Entries []Entry
	// Items are a list's members.
	Items []*Node
	// Ignored is set on a document's root if the reader silently skips text after the document, other than a further
	// document. It is the span of the first word of that text.
	Ignored *source.Span
}

// Entry is a member of a map.
type Entry struct {
	Key   source.Text
	Value *Node
	// Shadowed holds the earlier keys of the same name, whose values are lost.
	Shadowed []source.Text
	// Merged says that the key is given twice, at least once through "<<". Strict decoders refuse even that.
	Merged bool
}

// Entry returns the member of a map that has the key.
func (n *Node) Entry(key string) (Entry, bool) {
	for _, entry := range n.Members() {
		if entry.Key.String() == key {
			return entry, true
		}
	}
	return Entry{}, false
}

// Get follows keys through nested maps.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		entry, _ := n.Entry(key)
		n = entry.Value
	}
	return n
}

// Members returns a map's entries.
func (n *Node) Members() []Entry {
	if n == nil {
		return nil
	}
	return n.Entries
}

// Elements returns a list's items.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Is reports whether the node is present and of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Text returns a scalar's text; anything else gives empty text.
func (n *Node) Text() source.Text {
	if n == nil || n.Kind == Null {
		return source.Text{}
	}
	return n.Value
}

func (n *Node) String() string { return n.Text().String() }

// Span returns where the node is written.
func (n *Node) Span() source.Span {
	if n == nil {
		return source.Span{}
	}
	return n.Raw.Span()
}

// Head returns the place of a map's first key, or else that of the whole node.
func (n *Node) Head() source.Span {
	if len(n.Members()) > 0 {
		return n.Entries[0].Key.Span()
	}
	return n.Span()
}
