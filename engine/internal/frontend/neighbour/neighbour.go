// Package neighbour holds what the front ends for container runtimes and network plugins share. Each takes the few
// settings that bear on a cluster out of the program's own files, and gives them to rules under fixed names.
package neighbour

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Launch returns that of a program whose settings a file gives.
func Launch(component catalog.Component, from *model.File, anchor source.Span, settings *yaml.Node) *model.Launch {
	return &model.Launch{Component: component, From: from, Files: []*model.File{from}, Anchor: anchor, Settings: settings}
}

// Lookup returns the entry at a path of keys. Its value is nil if it is absent, and unknown if a hole may hide it.
func Lookup(node *yaml.Node, keys ...string) yaml.Entry {
	entry, _ := node.Get(keys[:len(keys)-1]...).Entry(keys[len(keys)-1])
	entry.Value = distribution.At(node, keys...)
	return entry
}

// Named gives an entry the name that rules know it by. It keeps its place.
func Named(name string, entry yaml.Entry) yaml.Entry {
	return yaml.Entry{Key: source.Mapped(name, entry.Key.Span()), Value: entry.Value}
}

// Or returns the entry, with a default if it has no value.
func Or(entry yaml.Entry, fallback *yaml.Node) yaml.Entry {
	if entry.Value == nil || entry.Value.Is(yaml.Null) {
		entry.Value = fallback
	}
	return entry
}

// Field returns an entry whose key is written nowhere.
func Field(name string, value *yaml.Node) yaml.Entry {
	return yaml.Entry{Key: source.Plain(name), Value: value}
}

// Object returns a map of those entries that have a value.
func Object(entries ...yaml.Entry) *yaml.Node {
	object := &yaml.Node{Kind: yaml.Map}
	for _, entry := range entries {
		if entry.Value != nil {
			object.Entries = append(object.Entries, entry)
		}
	}
	return object
}

// String returns a string that is written nowhere.
func String(s string) *yaml.Node { return yaml.NewString(source.Plain(s)) }

// Bool returns a Boolean that is written nowhere.
func Bool(b bool) *yaml.Node {
	if b {
		return &yaml.Node{Kind: yaml.Bool, Value: source.Plain("true")}
	}
	return &yaml.Node{Kind: yaml.Bool, Value: source.Plain("false")}
}
