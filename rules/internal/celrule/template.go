package celrule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/cel"
	"go.yaml.in/yaml/v4"
)

// template makes a plain value out of YAML whose strings may hold {{ expressions }}.
type template func(*scope) (any, error)

func constant(value any) template { return func(*scope) (any, error) { return value, nil } }

func (c *compiler) template(node *yaml.Node) (template, error) {
	switch {
	case node.Kind == yaml.AliasNode:
		return nil, c.errorAt(node, "a rule cannot use YAML aliases; name the value under let")
	case node.Kind == yaml.ScalarNode && node.ShortTag() == "!!str":
		return c.text(node)
	case node.Kind == yaml.ScalarNode:
		var value any
		err := node.Decode(&value)
		if whole, ok := value.(int); ok {
			value = int64(whole)
		}
		return constant(value), err
	}
	parts := make([]template, len(node.Content))
	for i, child := range node.Content {
		if isKey := node.Kind == yaml.MappingNode && i%2 == 0; isKey && child.Kind != yaml.ScalarNode {
			return nil, c.errorAt(child, "text that starts with { needs quotes")
		}
		var err error
		if parts[i], err = c.template(child); err != nil {
			return nil, err
		}
	}
	if node.Kind == yaml.MappingNode {
		return combine(parts, toObject), nil
	}
	return combine(parts, func(items []any) any { return items }), nil
}

// text compiles a string. One that is a single expression keeps the type of its value.
func (c *compiler) text(node *yaml.Node) (template, error) {
	var parts []template
	for rest := strings.TrimSpace(node.Value); rest != ""; {
		literal, after, found := strings.Cut(rest, "{{")
		if literal != "" {
			parts = append(parts, constant(literal))
		}
		if !found {
			break
		}
		var code string
		if code, rest, found = strings.Cut(after, "}}"); !found {
			return nil, c.errorAt(node, "{{ has no closing }}")
		}
		e, err := c.expression(node, code, cel.DynType)
		if err != nil {
			return nil, err
		}
		parts = append(parts, func(s *scope) (any, error) {
			value, err := e.evaluate(s)
			if err != nil {
				return nil, err
			}
			return toPlain(value), nil
		})
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return combine(parts, func(values []any) any { return join(values, "") }), nil
}

func isExpression(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{{") }

func combine(parts []template, build func([]any) any) template {
	return func(s *scope) (any, error) {
		values := make([]any, len(parts))
		for i, part := range parts {
			var err error
			if values[i], err = part(s); err != nil {
				return nil, err
			}
		}
		return build(values), nil
	}
}

func toObject(keysAndValues []any) any {
	object := map[string]any{}
	for pair := range slices.Chunk(keysAndValues, 2) {
		object[fmt.Sprint(pair[0])] = pair[1]
	}
	return object
}

func join(values []any, separator string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		switch value := value.(type) {
		case []any:
			texts[i] = join(value, ", ")
		case float64:
			texts[i] = strconv.FormatFloat(value, 'f', -1, 64)
		default:
			texts[i] = fmt.Sprint(value)
		}
	}
	return strings.Join(texts, separator)
}
