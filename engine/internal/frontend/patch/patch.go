// Package patch reads the patches that several front ends meet, within the limits of a file.
package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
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

// Apply applies a JSON patch (RFC 6902) to as much of its target as is known.
func Apply(r *frontend.Reader, target, operations *yaml.Node) *yaml.Node {
	for _, operation := range operations.Elements() {
		if CountOperation(r, operation) {
			target, _ = yamlpatch.V5.ApplyOne(target, operation, operation.Get("value"))
		}
	}
	return target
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
