package inventory

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// pythonScalar matches a number, a constant or a string as Python writes it, and a comment after it.
var pythonScalar = regexp.MustCompile(`^([-+]?(?:0|[1-9]\d*|\d+\.\d*|\.\d+|0x[\da-fA-F]+)|True|False|None|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\s*(?:#.*)?$`)

// literal reads the value of a variable in an INI file. It is text, unless all of it is a literal of Python.
func literal(text source.Text) *yaml.Node {
	s := text.String()
	written := text
	if at := pythonScalar.FindStringSubmatchIndex(s); at != nil {
		written = text.Slice(at[2], at[3])
	} else if !strings.HasPrefix(s, "[") && !strings.HasPrefix(s, "{") {
		return yaml.NewString(text)
	}
	if strings.HasPrefix(s, "'") {
		return yaml.NewString(written.Slice(1, written.Len()-1))
	}
	if node, err := yaml.ParseDocument(written); err == nil && node != nil && asPython(node) {
		return node
	}
	return yaml.NewString(text)
}

// asPython reports whether a node is written as Python would have it, and makes each None in it null.
func asPython(node *yaml.Node) bool {
	raw := node.Raw.String()
	switch {
	case node.Kind == yaml.List:
		return !slices.ContainsFunc(node.Items, func(item *yaml.Node) bool { return !asPython(item) })
	case node.Kind == yaml.Map:
		return !strings.HasPrefix(raw, "{{") && !slices.ContainsFunc(node.Entries, func(e yaml.Entry) bool { return !asPython(e.Value) })
	case raw == "None":
		node.Kind, node.Value = yaml.Null, node.Value.Slice(0, 0)
	}
	return pythonScalar.MatchString(raw)
}
