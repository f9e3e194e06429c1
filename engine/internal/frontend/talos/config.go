package talos

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// config is a machine's configuration, as far as patches have been applied.
type config struct {
	documents []document
	// exact says that the sections which reach a component are known to have no other keys, so that a patch which needs one fails.
	exact bool
	// firstOperation is the first of a JSON patch, if only one document was known to be there.
	firstOperation source.Text
	// deletes says that a patch has a deletion, and decoded that the last one was strategic.
	deletes, decoded bool
	remarks          distribution.Remarks
}

// document is one of a configuration. One of the first kind has neither kind nor name.
type document struct {
	kind, name string
	node       *yaml.Node
}

func documentOf(node *yaml.Node) document {
	return document{node.Get("kind").String(), node.Get("name").String(), node}
}

func (d document) section() string {
	if d.kind == "" {
		return rootSection
	}
	return d.kind
}

func (c *config) find(kind, name string) int {
	return slices.IndexFunc(c.documents, func(d document) bool { return d.kind == kind && d.name == name })
}

// ofKind returns the document of a kind that has no name, or nil.
func (c *config) ofKind(kind string) *yaml.Node {
	if at := c.find(kind, ""); at >= 0 {
		return c.documents[at].node
	}
	return nil
}

// allOfKind returns the documents of a kind in order.
func (c *config) allOfKind(kind string) (nodes []*yaml.Node) {
	for _, d := range c.documents {
		if d.kind == kind {
			nodes = append(nodes, d.node)
		}
	}
	return nodes
}

func (c *config) hasKinds() bool {
	return slices.ContainsFunc(c.documents, func(d document) bool { return isKind(d.kind) })
}

// get follows keys from the top of the first document.
func (c *config) get(keys ...string) *yaml.Node { return follow(c.ofKind(""), keys...) }

// follow is [distribution.At] that gives nil for a null.
func follow(node *yaml.Node, keys ...string) *yaml.Node {
	if node = distribution.At(node, keys...); node.Is(yaml.Null) {
		return nil
	}
	return node
}

// entryAt returns the entry at a dotted path.
func entryAt(node *yaml.Node, path string) (yaml.Entry, bool) {
	keys := strings.Split(path, ".")
	entry, found := node.Get(keys[:len(keys)-1]...).Entry(keys[len(keys)-1])
	return entry, found && !entry.Value.Is(yaml.Null)
}

// fail remarks on a patch that cannot be applied. Nothing is sure of the configuration after that.
func (c *config) fail(cause string, at source.Text, what string) {
	c.remarks.Add(model.Remark{Kind: "failedPatches", Cause: cause, Span: at.Span(), Name: what})
	c.exact = false
}

var generatedSections = sync.OnceValue(func() *yaml.Node {
	const unknown = `"?"`
	var text source.Builder
	for i, part := range strings.Split(generatedTable, unknown) {
		if i > 0 {
			text.Write(source.Hole("generated", source.Span{}))
		}
		text.WritePlain(part)
	}
	node, _ := yaml.ParseDocument(text.Text()) // a test parses it
	return node
})

// generate returns what a tool generates for a role. A section for whose kind asDocument holds is generated as that document.
func generate(r role, asDocument func(kind string) bool) []document {
	first := generatedSections()
	if r == worker {
		first = yaml.WithEntry(first, source.Plain("cluster"), yaml.Nest(first.Get("cluster", "network"), "network"))
	}
	var documents []document
	for _, k := range slices.Backward(kinds()) {
		entry, found := entryAt(first, k.replaces)
		if !asDocument(k.name) || !found {
			continue
		}
		switch first = without(first, strings.Split(k.replaces, ".")); k.name {
		case admissionKind:
			documents = append(documents, document{k.name, entry.Value.Items[0].Get("name").String(), entry.Value.Items[0]})
		case "KubeAuditPolicyConfig":
			documents = append(documents, document{kind: k.name, node: yaml.Nest(entry.Value, "configuration")})
		default:
			documents = append(documents, document{kind: k.name, node: withKeysOf(k.name, entry.Value)})
		}
	}
	return append([]document{{node: first}}, documents...)
}

// withKeysOf returns a copy of a map that has only the keys of a kind.
func withKeysOf(kind string, node *yaml.Node) *yaml.Node {
	own := *node
	own.Entries = slices.DeleteFunc(slices.Clone(node.Entries), func(entry yaml.Entry) bool { return sections()[kind][entry.Key.String()] == field{} })
	return &own
}

// without returns a copy of a map that lacks the entry at a path, which must be there.
func without(node *yaml.Node, keys []string) *yaml.Node {
	entry, _ := node.Entry(keys[0])
	if len(keys) == 1 {
		return yaml.WithEntry(node, entry.Key, nil)
	}
	return with(node, entry.Key.String(), without(entry.Value, keys[1:]))
}

// with returns a copy of a map in which a key that it has keeps its place, and has another value.
func with(node *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	changed := *node
	changed.Entries = slices.Clone(node.Entries)
	changed.Entries[slices.IndexFunc(node.Entries, func(e yaml.Entry) bool { return e.Key.String() == key })].Value = value
	return &changed
}
