package hcl

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Convert applies a variable's type constraint, which may be nil, and fills in the defaults of optional attributes.
// An unknown value learns its kind. A part that does not fit its type becomes unknown.
func Convert(r *eval.Run, v eval.Value, constraint *Expression, host Host) eval.Value {
	if constraint == nil {
		return v
	}
	return (&evaluator{Run: r, host: host}).convert(v, constraint.node)
}

// typeOf returns the name of a type, and what stands between its brackets.
func (e *evaluator) typeOf(constraint eval.Node) (name string, inner eval.Node) {
	switch n := constraint.(type) {
	case reference:
		return n.names[0], nil
	case invocation:
		if len(n.args) > 0 {
			return n.name, n.args[0]
		}
	case eval.Literal:
		// JSON has types in strings, and so had Terraform 0.11.
		tree, _ := e.ParseTree(n.Value.Text, "HCL type", func(text source.Text) (eval.Node, *source.Error) {
			c := &compiler{text: text}
			return c.parse(hclsyntax.LexExpression, hclsyntax.ParseExpression, c.node), nil
		})
		if _, again := tree.(eval.Literal); !again {
			return e.typeOf(tree)
		}
	}
	return "any", nil
}

func (e *evaluator) convert(v eval.Value, constraint eval.Node) eval.Value {
	defer e.Enter(v.Span())()
	name, inner := e.typeOf(constraint)
	if v.Kind == eval.Null && name == "string" {
		v.Tag = ofStrings
	}
	if v.Kind == eval.Null || v.Kind == eval.Undefined {
		return v
	}
	converted, ok := v, true
	switch name {
	case "string":
		converted, ok = asString(v)
	case "number":
		converted, ok = asNumber(v)
	case "bool":
		converted, ok = asBool(v)
	case "list", "set", "tuple":
		if converted, ok = v.Like(eval.List), v.Kind == eval.Unknown; v.Kind == eval.List {
			converted, ok = e.convertMembers(v, name, inner)
		}
	case "map", "object":
		if converted, ok = v.Like(eval.Map), v.Kind == eval.Unknown; v.Kind == eval.Map {
			converted, ok = e.convertMembers(v, name, inner)
		}
	}
	if !ok {
		return e.fail(v.Span(), v)
	}
	return converted
}

func (e *evaluator) convertMembers(v eval.Value, name string, inner eval.Node) (eval.Value, bool) {
	if attributes, ok := inner.(object); ok && name == "object" {
		return e.convertObject(v, attributes), true
	}
	members := membersOf(v)
	if positions, ok := inner.(eval.ListOf); ok && name == "tuple" {
		if len(members) != len(positions.Items) || v.Open() {
			return v, v.Open()
		}
		for i, member := range members {
			members[i] = e.convert(member, positions.Items[i])
		}
		return withMembers(v, members, structuralTag), true
	}
	for i, member := range members {
		members[i] = e.convert(member, inner)
	}
	form, elements := collectionTag, v.Tag&ofStrings
	if name == "set" {
		form = setTag
	}
	if element, _ := e.typeOf(inner); element == "string" {
		elements = ofStrings
	} else if element != "any" {
		elements = 0
	}
	// Members without a common type are left as they are, since it may be the doing of a hole or a variant.
	v, _ = asCollection(e.Run, withMembers(v, members, elements), form)
	return v, true
}

// convertObject drops the attributes that the type lacks.
func (e *evaluator) convertObject(v eval.Value, attributes object) eval.Value {
	given := slices.Clone(v.Map.Entries())
	e.Spend(len(given) * len(attributes.keys) / 8)
	result := eval.NewMap(v.Span())
	for i, node := range attributes.keys {
		entry, constraint := eval.Entry{Key: e.evaluate(node)}, attributes.values[i]
		declared := entry.Key.Span()
		optional, _ := constraint.(invocation)
		if optional.name == "optional" && len(optional.args) > 0 {
			constraint = optional.args[0]
		}
		switch at := slices.IndexFunc(given, func(g eval.Entry) bool { return g.Key.String() == entry.Key.String() }); {
		case at >= 0:
			entry = given[at]
		case v.Open():
			entry.Value = e.Member(v, entry.Key, v.Span())
		case optional.name == "optional":
			entry.Value = eval.NewNull(declared)
		default:
			entry.Value = e.fail(declared)
		}
		if entry.Value.Kind == eval.Null && optional.name == "optional" && len(optional.args) > 1 {
			entry.Value = e.Fallback(entry.Value, e.evaluate(optional.args[1]))
		}
		result.Map.Set(entry.Key, e.convert(entry.Value, constraint))
	}
	v.Map, v.Tag = result.Map, structuralTag
	return v
}
