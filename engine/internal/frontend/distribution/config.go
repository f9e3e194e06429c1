package distribution

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Fields returns a map of some fields of a component's configuration as a document, or nothing if the node is no map.
// The decoder is the program that reads them before the component does, if one does.
func Fields(component catalog.Component, fields *yaml.Node, file *model.File, decoder model.Decoder) []model.Document {
	if fields.Is(yaml.Unknown) {
		fields = &yaml.Node{Kind: yaml.Map, Open: true, Raw: fields.Raw}
	}
	if !fields.Is(yaml.Map) {
		return nil
	}
	return []model.Document{{Kind: component.ConfigKind(), Node: fields, File: file, Partial: true, Decoder: decoder}}
}

// At is [yaml.Node.Get] that gives an unknown value for what a hole may hide.
func At(node *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		next := node.Get(key)
		if next == nil && IsOpen(node) {
			return yaml.NewUnknown(source.Span{})
		}
		node = next
	}
	return node
}

// IsField reports whether a key is a field at the top of a component's configuration on some minor, and not its header.
func IsField(component catalog.Component, key string) bool {
	return key != "kind" && key != "apiVersion" && slices.ContainsFunc(catalog.APIVersions(component.ConfigKind()), func(version string) bool {
		return len(catalog.FieldHistory(version, component.ConfigKind(), key)) > 0
	})
}

// addConfig gives the launch the fields that the distribution sets, and then the user's documents.
func (b *builder) addConfig() {
	kind := b.Part.Component.ConfigKind()
	given := slices.Clone(b.Part.Config)
	for i, document := range given {
		if document.Kind == kind && document.File != nil {
			given[i].Node = b.passedFields(document.Node)
		}
	}
	var stock *yaml.Node
	for _, fact := range b.facts {
		path := strings.Split(fact.Name, ".")
		isGiven := func(document model.Document) bool { return document.Kind == kind && document.Node.Get(path...) != nil }
		if fact.Effect == SetsField || fact.Effect == ForcesField || fact.Effect == DefaultsField && b.Extent != model.Part && !slices.ContainsFunc(given, isGiven) {
			stock = yaml.Merge(stock, yaml.Nest(b.fieldValue(fact), path...))
		}
	}
	if stock != nil {
		stock.Open = b.Extent == model.Part
		b.launch.Config = []model.Document{{Kind: kind, Node: stock, Partial: true}}
	}
	b.launch.Config = append(b.launch.Config, given...)
	for _, threshold := range stock.Get("evictionHard").Members() {
		b.launch.Traits.EvictsOn = append(b.launch.Traits.EvictsOn, threshold.Key.String())
	}
}

func (b *builder) fieldValue(fact Fact) *yaml.Node {
	if node, err := yaml.ParseDocument(b.fill(fact.Value)); node != nil && err == nil && !fact.Unconfirmed {
		return node
	}
	return yaml.NewUnknown(source.Span{})
}

// passedFields returns the user's fields without those that surely do not reach the component.
func (b *builder) passedFields(fields *yaml.Node) *yaml.Node {
	for _, fact := range b.facts {
		if fact.Effect == DeniesField || fact.Effect == ForcesField {
			fields = b.withoutField(fields, strings.Split(fact.Name, "."), fact)
		}
	}
	return fields
}

func (b *builder) withoutField(object *yaml.Node, path []string, fact Fact) *yaml.Node {
	entry, found := object.Entry(path[0])
	switch {
	case !found:
	case len(path) > 1:
		return yaml.WithEntry(object, entry.Key, b.withoutField(entry.Value, path[1:], fact))
	case fact.Effect == ForcesField && entry.Value.String() != "" && entry.Value.String() == b.fieldValue(fact).String():
	case b.refuse(fact, entry.Key, b.Part.ConfigPlace):
		return yaml.WithEntry(object, entry.Key, nil)
	}
	return object
}
