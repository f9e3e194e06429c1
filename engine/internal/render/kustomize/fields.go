package kustomize

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// fieldSpec names the fields that a transformer changes in the objects of some kind.
type fieldSpec struct {
	kindID
	// path has slashes between its keys, and leads through lists.
	path   string
	create bool
	// referent is the kind of object that the field names, if it is a reference.
	referent kindID
}

// fieldSpecs holds them by the key that they have in a file of configurations, such as namePrefix.
type fieldSpecs map[string][]fieldSpec

// The keys of [fieldSpecs] that are no key of a kustomization.
const (
	nameReference  = "nameReference"
	varReference   = "varReference"
	templateLabels = "templateLabels"
)

func specsIn(list *yaml.Node) (specs []fieldSpec) {
	for _, item := range list.Elements() {
		specs = append(specs, fieldSpec{kindID: kindIn(item), path: field(item, "path").String(), create: isTrue(field(item, "create"))})
	}
	return specs
}

// configurationIn reads a file of configurations.
func configurationIn(document *yaml.Node) fieldSpecs {
	all := fieldSpecs{}
	for _, entry := range document.Members() {
		if key := entry.Key.String(); key != nameReference {
			all[key] = specsIn(entry.Value)
		}
	}
	for _, referent := range items(document, nameReference) {
		for _, spec := range specsIn(field(referent, "fieldSpecs")) {
			spec.referent = kindIn(referent)
			all[nameReference] = append(all[nameReference], spec)
		}
	}
	return all
}

// united returns some specs, and those of others that say something new.
func united(specs []fieldSpec, others ...fieldSpec) []fieldSpec {
	specs = slices.Clip(specs)
	for _, other := range others {
		if !slices.ContainsFunc(specs, func(s fieldSpec) bool {
			return s.path == other.path && s.referent == other.referent && s.passes(other.kindID)
		}) {
			specs = append(specs, other)
		}
	}
	return specs
}

// splitPath cuts a path at each separator that no backslash escapes.
func splitPath(path source.Text, separator string) (steps []source.Text) {
	for i, step := range path.Split(separator) {
		last := len(steps) - 1
		switch {
		case i == 0 && step.Len() == 0:
		case last >= 0 && strings.HasSuffix(steps[last].String(), `\`):
			steps[last] = source.Concat(steps[last].Slice(0, steps[last].Len()-1), source.Plain(separator), step)
		default:
			steps = append(steps, step)
		}
	}
	return steps
}

// setter returns a field's new value. It gets nil for a field that is to be created, and may return its argument.
type setter func(*yaml.Node) *yaml.Node

// changeFields applies a setter to the fields that some specs name in a resource.
func (r *resource) changeFields(specs []fieldSpec, set setter) {
	for _, spec := range specs {
		if r.id.passes(spec.kindID) {
			r.set(changeAt(r.node, splitPath(source.Plain(spec.path), "/"), spec.create, set))
		}
	}
}

func changeAt(node *yaml.Node, steps []source.Text, create bool, set setter) *yaml.Node {
	switch {
	case len(steps) == 0:
		return set(node)
	case node.Is(yaml.List):
		return withMembers(node, func(_ string, item *yaml.Node) *yaml.Node { return changeAt(item, steps, create, set) })
	case !node.Is(yaml.Map):
		return node
	}
	key, isList := strings.CutSuffix(steps[0].String(), "[]")
	old := node.Get(key)
	if old == nil || old.Kind == yaml.Null {
		if !create || isList {
			return node
		}
		if old = nil; len(steps) > 1 {
			old = &yaml.Node{Kind: yaml.Map}
		}
	}
	if value := changeAt(old, steps[1:], create, set); value != node.Get(key) && value != nil {
		return with(node, source.Plain(key), value)
	}
	return node
}
