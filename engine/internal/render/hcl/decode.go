package hcl

import (
	"encoding/json"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// decode is yamldecode and jsondecode.
func decode(c *call) eval.Value {
	t := c.args[0].Text
	document, fault := c.ParseSole(t)
	switch {
	case !t.Known() && (fault != nil || document == nil), fault != nil && !fault.IsFault():
		return c.opaque()
	case fault != nil, document == nil, c.name == "jsondecode" && t.Known() && !json.Valid([]byte(t.String())):
		return c.refuse()
	}
	return c.fromYAML(document)
}

// fromYAML types a document as Terraform's reader does.
func (c *call) fromYAML(n *yaml.Node) eval.Value {
	defer c.Enter(source.Span{})()
	switch {
	case n.Is(yaml.List):
		items := make([]eval.Value, len(n.Items))
		for i, item := range n.Items {
			items[i] = c.fromYAML(item)
		}
		v := eval.NewList(items, n.Span())
		if n.Open {
			v.List.Extend(c.Run, c.opaque())
		}
		return v
	case n.Is(yaml.Map):
		v := mapOf(nil, n.Open, n.Span())
		for _, entry := range n.Entries {
			v.Map.Set(eval.NewString(entry.Key), c.fromYAML(entry.Value))
		}
		return v
	case n.Is(yaml.Bool):
		return eval.Value{Kind: eval.Bool, Text: n.Value}
	case n.Is(yaml.Int), n.Is(yaml.Float):
		// A leading zero does not make a number octal.
		for _, spelling := range []source.Text{source.Mapped(strings.ReplaceAll(n.Raw.String(), "_", ""), n.Span()), n.Value} {
			if v, ok := asNumber(eval.NewString(spelling)); ok {
				return v
			}
		}
		return c.opaque()
	case n.Is(yaml.Unknown):
		// Its type depends on what fills the holes, unless the rest could be no other.
		if strings.Trim(strings.Join(source.Literals(n.String()), ""), "0123456789.-") == "" {
			return vague(eval.NewString(n.Value))
		}
	}
	return c.FromYAML(n, nil)
}
