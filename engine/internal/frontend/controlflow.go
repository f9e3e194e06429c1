package extract

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// withoutBlocks leaves of a file with control flow what stands outside its
// blocks. If that cannot be told, the file's content is not known.
func withoutBlocks(file *model.File) {
	if text, ok := placeholder.OutsideBlocks(file.Text); ok {
		file.Text, file.Caveat = text, model.Templated
	} else {
		file.Opaque = true
	}
}

// noteControlFlow reports the first control flow that hides configuration in a file of the tree.
func (e *extractor) noteControlFlow(at source.Span) {
	if !e.templated {
		e.unevaluated(at, "it is a template whose control flow is not evaluated")
	}
	e.templated = true
}

// shapedByTemplate reports whether a document has control flow of its own, and not only that of the files in it.
func shapedByTemplate(part source.Text) bool {
	count, _ := placeholder.ControlFlow(part)
	if count == 0 {
		return false
	}
	node, err := yaml.ParseDocument(part)
	switch shape := skim(part.String()).shape(); {
	case err != nil || shape == configuration:
		return true
	case shape == workload:
		return statementsBesideComponents(node) < count
	default:
		return statementsInStrings(node) < count
	}
}

// statementsBesideComponents counts the statements that a workload hands to other
// programs, in the strings of its annotations and of the containers that run no component.
func statementsBesideComponents(node *yaml.Node) int {
	count := 0
	for _, entry := range node.Members() {
		switch entry.Key.String() {
		case "annotations":
			count += statementsInStrings(entry.Value)
		case "containers", "initContainers":
			for _, container := range entry.Value.Elements() {
				if !mentionsComponent(container.Raw.String()) {
					count += statementsInStrings(container)
				}
			}
		default:
			count += statementsBesideComponents(entry.Value)
		}
	}
	return count
}

func statementsInStrings(node *yaml.Node) int {
	count := 0
	if node.Is(yaml.String) {
		count, _ = placeholder.ControlFlow(node.Value)
	}
	for _, entry := range node.Members() {
		count += statementsInStrings(entry.Value)
	}
	for _, item := range node.Elements() {
		count += statementsInStrings(item)
	}
	return count
}
