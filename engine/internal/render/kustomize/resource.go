package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// kindID is a group, a version and a kind. As a filter, an empty part takes any.
type kindID struct{ group, version, kind string }

func kindIn(node *yaml.Node) kindID {
	return kindID{field(node, "group").String(), field(node, "version").String(), field(node, "kind").String()}
}

func (k kindID) passes(filter kindID) bool {
	return cmp.Or(filter.kind, k.kind) == k.kind && cmp.Or(filter.group, k.group) == k.group && cmp.Or(filter.version, k.version) == k.version
}

// id tells a resource from the others of its build.
type id struct {
	kindID
	name string
	// namespace is "default" if none is written, and noNamespace for a kind that has none.
	namespace string
}

const noNamespace = "_non_namespaceable_"

func idOf(node *yaml.Node) id {
	kind := kindID{version: node.Get("apiVersion").String(), kind: node.Get("kind").String()}
	if group, version, found := strings.Cut(kind.version, "/"); found {
		kind.group, kind.version = group, version
	}
	namespace := cmp.Or(node.Get("metadata", "namespace").String(), "default")
	if isClusterWide(kind) {
		namespace = noNamespace
	}
	return id{kind, node.Get("metadata", "name").String(), namespace}
}

func (i id) String() string { return i.kind + " " + i.name }

// resource is an object on its way through a build. Overlays share their bases' resources, so its nodes and lists are
// never changed in place.
type resource struct {
	node *yaml.Node
	id   id
	// origin is the file that holds it, or the kustomization that generates it.
	origin string
	// former are the identities that it had, the first one first.
	former             []id
	prefixes, suffixes []string
	// size is about the number of its nodes.
	size int
	// bears says that its file, or a patch to it, is about a component.
	bears bool
	// altered says that more than its name, namespace, labels and annotations may have changed.
	altered bool
	// restyled says that a JSON patch has dropped the quotes that its strings do not need.
	restyled bool
	// generated says that a generator made it, and hashed that its name gets the hash of its content.
	generated, hashed bool
	// created are the scalars that replacements have added since the last patch. They have no type yet.
	created []*yaml.Node
	// variables are those that take their values from it.
	variables []*yaml.Node
	// doubt says what else may change it, or is empty.
	doubt string
}

func (r *resource) set(node *yaml.Node) { r.node, r.id = node, idOf(node) }

// remember keeps the present identity, by which patches and references go on finding the resource.
func (r *resource) remember() { r.former = append(slices.Clip(r.former), r.id) }

func (r *resource) original() id {
	if len(r.former) == 0 {
		return r.id
	}
	return r.formerly(r.former[0])
}

// formerly returns an earlier identity as kustomize has it: with today's group and version.
func (r *resource) formerly(earlier id) id {
	earlier.group, earlier.version = r.id.group, r.id.version
	return earlier
}

// everWas reports whether the present or any earlier identity satisfies a test.
func (r *resource) everWas(test func(id) bool) bool {
	return test(r.id) || slices.ContainsFunc(r.former, func(earlier id) bool { return test(r.formerly(earlier)) })
}

// isQuoted reports whether kustomize holds one of its strings in quotes.
func (r *resource) isQuoted(node *yaml.Node) bool {
	if r.restyled {
		return !yaml.IsPlain(node.String())
	}
	return node.Quoted() || unquoted(node.Value).Kind != yaml.String
}

// quoteCreated makes strings of the scalars without a type, as a strategic merge patch does in passing.
func (r *resource) quoteCreated() {
	var quote func(string, *yaml.Node) *yaml.Node
	quote = func(_ string, node *yaml.Node) *yaml.Node {
		if node.Kind != yaml.String && slices.Contains(r.created, node) {
			return yaml.NewString(node.Raw)
		}
		return withMembers(node, quote)
	}
	if len(r.created) > 0 {
		r.node, r.created = quote("", r.node), nil
	}
}

// field returns a member of a kustomization's map, whose keys kustomize takes in any case.
func field(node *yaml.Node, key string) *yaml.Node {
	for _, entry := range node.Members() {
		if strings.EqualFold(entry.Key.String(), key) && entry.Value.Kind != yaml.Null {
			return entry.Value
		}
	}
	return nil
}

// items returns the items of some of a map's lists.
func items(node *yaml.Node, keys ...string) (all []*yaml.Node) {
	for _, key := range keys {
		all = append(all, field(node, key).Elements()...)
	}
	return all
}

func isTrue(node *yaml.Node) bool { return node.String() == "true" }

func isScalar(node *yaml.Node) bool {
	return node != nil && node.Kind != yaml.Map && node.Kind != yaml.List
}

// with returns a copy of a map in which a key has another value, or none. A key that is there keeps its position and its place.
func with(node *yaml.Node, key source.Text, value *yaml.Node) *yaml.Node {
	if !node.Is(yaml.Map) {
		node = &yaml.Node{Kind: yaml.Map}
	}
	at := slices.IndexFunc(node.Entries, func(entry yaml.Entry) bool { return entry.Key.String() == key.String() })
	if at < 0 || value == nil {
		return yaml.WithEntry(node, key, value)
	}
	changed := *node
	changed.Entries = slices.Clone(node.Entries)
	changed.Entries[at].Value = value
	return &changed
}

// withAt is [with] for a path of keys.
func withAt(node, value *yaml.Node, keys ...string) *yaml.Node {
	if len(keys) == 0 {
		return value
	}
	return with(node, source.Plain(keys[0]), withAt(node.Get(keys[0]), value, keys[1:]...))
}

// withMembers returns a node with each of its values or items changed. If none is, it returns the node itself.
func withMembers(node *yaml.Node, change func(key string, member *yaml.Node) *yaml.Node) *yaml.Node {
	changed := node
	own := func() *yaml.Node {
		if changed == node {
			changed = new(*node)
			changed.Entries, changed.Items = slices.Clone(node.Entries), slices.Clone(node.Items)
		}
		return changed
	}
	for i, entry := range node.Members() {
		if value := change(entry.Key.String(), entry.Value); value != entry.Value {
			own().Entries[i].Value = value
		}
	}
	for i, item := range node.Elements() {
		if value := change("", item); value != item {
			own().Items[i] = value
		}
	}
	return changed
}

// sizeOf counts the nodes of a value, and a long string as several.
func sizeOf(node *yaml.Node) int {
	const bytesPerNode = 64
	size := 1 + node.Text().Len()/bytesPerNode
	for _, entry := range node.Members() {
		size += sizeOf(entry.Value)
	}
	for _, item := range node.Elements() {
		size += sizeOf(item)
	}
	return size
}

func plainString(s string) *yaml.Node { return yaml.NewString(source.Plain(s)) }

// unquoted returns the scalar that a text is if it is written without quotes.
func unquoted(text source.Text) *yaml.Node {
	if !text.Known() {
		return &yaml.Node{Kind: yaml.Unknown, Value: text, Raw: text}
	}
	if text.String() == "null" {
		return &yaml.Node{Kind: yaml.Null, Value: text, Raw: text}
	}
	if !yaml.IsPlain(text.String()) {
		if node, _ := yaml.Kustomize.ParseDocument(text); isScalar(node) && node.Kind != yaml.String {
			return node
		}
	}
	return yaml.NewString(text)
}
