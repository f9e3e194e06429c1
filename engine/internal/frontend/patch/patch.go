// Package patch reads and applies the patches that several front ends meet.
package patch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// MaxPatches is how many patches and patch operations of one file are applied.
const MaxPatches = 1000

var patches = &frontend.Limit{Max: MaxPatches, Reason: "it has more than %d patches"}

// Count counts a patch towards MaxPatches, and reports whether it may be applied.
func Count(r *frontend.Reader, at source.Span) bool {
	return r.Spend(patches, 1, at)
}

// CountOperation is Count for an operation of a JSON patch, whose path makes a document as deep as it is long.
func CountOperation(r *frontend.Reader, operation *yaml.Node) bool {
	if pointer := operation.Get("path"); strings.Count(pointer.String(), "/") > yaml.MaxDepth {
		r.Unchecked(pointer.Span(), fmt.Sprintf("a patch's path has more than %d levels", yaml.MaxDepth))
		return false
	}
	return Count(r, operation.Span())
}

// IsJSON reports whether a node is a list of operations.
func IsJSON(node *yaml.Node) bool {
	return len(node.Elements()) > 0 && node.Items[0].Get("op") != nil && node.Items[0].Get("path") != nil
}

// Apply applies a JSON patch (RFC 6902) to as much of its target as is known.
func Apply(r *frontend.Reader, target, operations *yaml.Node) *yaml.Node {
	for _, operation := range operations.Elements() {
		if CountOperation(r, operation) {
			target = ApplyOne(target, operation, operation.Get("value"))
		}
	}
	return target
}

// ApplyOne applies one operation, with the value that it writes.
func ApplyOne(target, operation, value *yaml.Node) *yaml.Node {
	return applyOperation(target, operation.Get("op").String(), Steps(operation), value)
}

// Steps splits the path of an operation.
func Steps(operation *yaml.Node) []source.Text {
	steps := operation.Get("path").Text().Split("/")[1:]
	for i, step := range steps {
		if strings.Contains(step.String(), "~") {
			steps[i] = source.Mapped(strings.NewReplacer("~1", "/", "~0", "~").Replace(step.String()), step.Span())
		}
	}
	return steps
}

// applyOperation returns a changed copy of a node. What the pointer passes
// through exists in the real target, so it is made here, open, if it is missing.
func applyOperation(node *yaml.Node, op string, pointer []source.Text, value *yaml.Node) *yaml.Node {
	switch {
	case op == "test", op == "remove" && node == nil:
		return node
	case len(pointer) == 0 && op == "remove":
		return nil
	case len(pointer) == 0 && value == nil:
		// A move or a copy.
		return yaml.NewUnknown(source.Span{})
	case len(pointer) == 0:
		return value
	}
	step := pointer[0]
	index, err := strconv.Atoi(step.String())
	kind := yaml.Map
	if !node.Is(yaml.Map) && (err == nil || step.String() == "-") {
		kind = yaml.List
	}
	changed := yaml.Node{Kind: kind, Open: true, Raw: step}
	if node.Is(kind) {
		changed = *node
	}
	if kind == yaml.Map {
		return yaml.WithEntry(&changed, step, applyOperation(changed.Get(step.String()), op, pointer[1:], value))
	}
	changed.Items = slices.Clone(changed.Items)
	// The indexes of an open list are not those of the real one.
	switch exists := err == nil && index >= 0 && index < len(changed.Items); {
	case exists && (len(pointer) > 1 || !changed.Open && op != "add"):
		changed.Items[index] = applyOperation(changed.Items[index], op, pointer[1:], value)
	case exists && !changed.Open:
		changed.Items = slices.Insert(changed.Items, index, applyOperation(nil, op, nil, value))
	default:
		changed.Items = append(changed.Items, applyOperation(nil, op, pointer[1:], value))
	}
	changed.Items = slices.DeleteFunc(changed.Items, func(item *yaml.Node) bool { return item == nil })
	return &changed
}

// Parse parses a patch that is written as a string, and reports whether all of it was read.
func Parse(r *frontend.Documents, item *yaml.Node) ([]*yaml.Node, bool) {
	if count, first := placeholder.ControlFlow(item.Text()); count > 0 {
		r.NoteControlFlow(first)
		return nil, false
	}
	if !r.Spend(frontend.Embedded, item.Text().Len(), item.Span()) {
		return nil, false
	}
	nodes, err := yaml.Kubectl.Parse(item.Text())
	if err != nil && r.Caveat != model.Templated {
		r.Set.Broken = append(r.Set.Broken, err)
	}
	read := err == nil && !slices.ContainsFunc(nodes, func(node *yaml.Node) bool { return node.Kind == yaml.Unknown })
	return slices.DeleteFunc(nodes, func(node *yaml.Node) bool { return node.Kind != yaml.Map && node.Kind != yaml.List }), read
}
