package hcl

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// decode is yamldecode and jsondecode.
func decode(c *call) eval.Value {
	t := c.args[0].Text
	document, fault := c.ParseSole(t)
	isJSON := c.name == "jsondecode"
	switch {
	case isJSON && t.Known() && !json.Valid([]byte(t.String())):
		return c.refuse()
	case fault != nil && (isJSON || !fault.IsFault() || !t.Known()), document == nil && !t.Known():
		return c.opaque()
	case fault != nil, document == nil && yaml.IsBlank(t.String()):
		return c.refuse()
	case document == nil:
		return eval.NewNull(c.at)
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
		return decodedNumber(n)
	case n.Is(yaml.String) && n.Raw.Len() == n.Value.Len() && strings.IndexByte(n.String(), '-') == len("2006"):
		for _, layout := range []string{"2006-1-2", "2006-1-2T15:4:5.999999999Z07:00", "2006-1-2 15:4:5.999999999"} {
			if t, err := time.Parse(layout, n.String()); err == nil {
				return eval.NewString(source.Mapped(t.Format(time.RFC3339), n.Span()))
			}
		}
	case n.Is(yaml.Unknown):
		// Its type depends on what fills the holes, unless the rest could be no other.
		if strings.Trim(strings.Join(source.Literals(n.String()), ""), "0123456789.-") == "" {
			return vague(eval.NewString(n.Value))
		}
	}
	return c.FromYAML(n, nil)
}

// decodedNumber reads a number as YAML 1.2 does: 0644 is decimal, and 1_000 and 0b1 are strings.
func decodedNumber(n *yaml.Node) eval.Value {
	written := n.Raw
	if s := written.String(); strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0o") || strings.ContainsAny(s, "!&*") {
		written = n.Value
	}
	if v, ok := asNumber(eval.NewString(written)); ok {
		return v
	}
	return eval.NewString(n.Raw)
}
