package hcl

import (
	"encoding/json"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// ParseJSON reads a .tf.json file or, if its name says so, a .tfvars.json file, whose strings are no templates.
//
// Only a provider's schema tells a nested block from an attribute. So what could be either is listed as both.
func ParseJSON(text source.Text) (*Body, *source.Error) {
	root, fault := yaml.Component.ParseDocument(text)
	if fault != nil {
		return nil, fault
	}
	if !root.Is(yaml.Map) || !json.Valid([]byte(text.String())) {
		return nil, &source.Error{Span: text.Slice(0, 0).Span(), Message: "the file must be one JSON object"}
	}
	var j jsonReader
	body := &Body{Span: root.Span()}
	if at := text.Span(); !at.IsZero() && strings.HasSuffix(at.File.Path, ".tfvars.json") {
		for _, entry := range root.Entries {
			body.Attributes = append(body.Attributes, j.attribute(entry, false))
		}
		return body, nil
	}
	for _, entry := range root.Entries {
		body.Blocks = append(body.Blocks, j.blocks(Block{Type: entry.Key}, topLabels(entry.Key.String()), entry.Value)...)
	}
	if j.fault != nil {
		return nil, j.fault
	}
	return body, nil
}

// topLabels returns the number of labels that a block at the top of a file has.
func topLabels(blockType string) int {
	switch blockType {
	case "resource", "data", "ephemeral":
		return 2
	case "variable", "output", "module", "provider", "check":
		return 1
	}
	return 0
}

type jsonReader struct {
	// expressions holds the nodes that have been compiled, since one may be part of an attribute and of a block.
	expressions map[*yaml.Node]*Expression
	fault       *source.Error
}

// blocks reads an object, or a list of them, with a level of keys for each label that is still to come.
func (j *jsonReader) blocks(start Block, labels int, n *yaml.Node) (blocks []Block) {
	for _, item := range n.Elements() {
		blocks = append(blocks, j.blocks(start, labels, item)...)
	}
	if n.Is(yaml.Map) && labels == 0 {
		start.Body, start.Span = j.body(start.Type.String(), n), n.Span()
		return []Block{start}
	}
	for _, entry := range n.Members() {
		labelled := Block{Type: start.Type, Labels: append(start.Labels[:len(start.Labels):len(start.Labels)], entry.Key)}
		blocks = append(blocks, j.blocks(labelled, labels-1, entry.Value)...)
	}
	return blocks
}

func (j *jsonReader) body(blockType string, n *yaml.Node) *Body {
	body := &Body{Span: n.Span()}
	for _, entry := range n.Entries {
		switch name := entry.Key.String(); {
		case name == "//":
		case blockType == "variable" || blockType == "locals" || blockType == "module" || blockType == "output":
			body.Attributes = append(body.Attributes, j.attribute(entry, blockType != "variable"))
		case name == "provisioner" || name == "dynamic" || name == "backend":
			body.Blocks = append(body.Blocks, j.blocks(Block{Type: entry.Key}, 1, entry.Value)...)
		default:
			body.Attributes = append(body.Attributes, j.attribute(entry, true))
			body.Blocks = append(body.Blocks, j.blocks(Block{Type: entry.Key}, 0, entry.Value)...)
		}
	}
	return body
}

func (j *jsonReader) attribute(entry yaml.Entry, templated bool) Attribute {
	return Attribute{Name: entry.Key, Value: j.expression(entry.Value, templated)}
}

func (j *jsonReader) expression(n *yaml.Node, templated bool) *Expression {
	if e, done := j.expressions[n]; done {
		return e
	}
	e := &Expression{span: n.Span()}
	part := func(inner *Expression) eval.Node {
		e.references = append(e.references, inner.references...)
		return inner.node
	}
	switch n.Kind {
	case yaml.List:
		items := eval.ListOf{Span: e.span}
		for _, item := range n.Items {
			items.Items = append(items.Items, part(j.expression(item, templated)))
		}
		e.node = items
	case yaml.Map:
		members := object{span: e.span}
		for _, entry := range n.Entries {
			members.keys = append(members.keys, part(j.string(entry.Key, templated)))
			members.values = append(members.values, part(j.expression(entry.Value, templated)))
		}
		e.node = members
	case yaml.String:
		e.node = part(j.string(n.Value, templated))
	case yaml.Bool:
		e.node = eval.Literal{Value: eval.Value{Kind: eval.Bool, Text: n.Value}}
	case yaml.Null:
		e.node = eval.Literal{Value: eval.NewNull(e.span)}
	default:
		e.node = eval.Unsupported{Text: n.Raw}
		if v, ok := asNumber(eval.NewString(n.Raw)); ok {
			e.node = eval.Literal{Value: v}
		}
	}
	if j.expressions == nil {
		j.expressions = map[*yaml.Node]*Expression{}
	}
	j.expressions[n] = e
	return e
}

func (j *jsonReader) string(t source.Text, templated bool) *Expression {
	if !templated {
		return &Expression{node: eval.Literal{Value: eval.NewString(t)}}
	}
	c := &compiler{text: t}
	node := c.template()
	switch {
	case c.fault == nil:
	case c.fault.Limit:
		j.fault = c.fault
	default:
		// Some attributes, such as descriptions, are never read as templates.
		node = eval.Unsupported{Text: t}
	}
	return &Expression{node: node, references: c.references}
}
