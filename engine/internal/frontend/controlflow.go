package frontend

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// WithoutBlocks leaves of a file with control flow what stands outside its
// blocks. If that cannot be told, the file's content is not known.
func WithoutBlocks(file *model.File) {
	if text, ok := placeholder.OutsideBlocks(file.Text); ok {
		file.Text, file.Caveat = text, model.Templated
	} else {
		file.Opaque = true
	}
}

// NoteControlFlow reports the first control flow that hides configuration in a file of the tree.
func (r *Reader) NoteControlFlow(at source.Span) {
	if !r.templated {
		r.Unevaluated(at, "it is a template whose control flow is not evaluated")
	}
	r.templated = true
}

// shapedByTemplate reports whether a document has control flow of its own, and not only that of the files in it.
func (l *List) shapedByTemplate(part source.Text) bool {
	count, _ := placeholder.ControlFlow(part)
	if count == 0 {
		return false
	}
	node, err := yaml.ParseDocument(part)
	switch shape := l.ShapeOf(Skim(part.String())); {
	case err != nil || shape.Use == Configuration:
		return true
	case shape.ForeignStatements != nil:
		return shape.ForeignStatements(l, node) < count
	default:
		return StatementsInStrings(node) < count
	}
}

// StatementsInStrings counts the statements of a template in the strings of a node.
func StatementsInStrings(node *yaml.Node) int {
	count := 0
	if node.Is(yaml.String) {
		count, _ = placeholder.ControlFlow(node.Value)
	}
	for _, entry := range node.Members() {
		count += StatementsInStrings(entry.Value)
	}
	for _, item := range node.Elements() {
		count += StatementsInStrings(item)
	}
	return count
}
