package hcl

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// shape returns a value of the type that an expression has, as far as that shows without taking any of its branches.
// It is for the arm that a conditional leaves out.
func (e *evaluator) shape(node eval.Node, s *eval.Scope) eval.Value {
	defer e.Enter(source.Span{})()
	switch n := node.(type) {
	case eval.Literal, eval.Name, reference:
		v, _ := e.attempt(node, s)
		return v
	case access:
		if subject := e.shape(n.subject, s); subject.Kind >= eval.List {
			if keys := e.shapes(n.keys, s); !slices.ContainsFunc(keys, eval.Value.Missing) {
				v, _ := e.attempt(access{eval.Literal{Value: subject}, literals(keys), n.span}, s)
				return v
			}
		}
	case interpolation:
		return shapeless().Like(eval.String)
	case invocation:
		return e.shapeOfCall(n, s)
	case conditional:
		both, _ := unified(e.Run, e.shapes([]eval.Node{n.then, n.also}, s))
		return firstTyped(both)
	case eval.ListOf:
		return eval.NewList(e.shapes(n.Items, s), n.Span)
	case object:
		v := eval.NewMap(n.span)
		for i, key := range n.keys {
			v.Map.Set(e.shape(key, s), e.shape(n.values[i], s))
		}
		return v
	}
	return shapeless()
}

func (e *evaluator) shapeOfCall(n invocation, s *eval.Scope) eval.Value {
	switch kind := functions()[n.name].result; {
	case n.name == "try":
		return firstTyped(e.shapes(n.args, s))
	case n.name == "coalesce":
		all, _ := unified(e.Run, e.shapes(n.args, s))
		return firstTyped(all)
	case n.name == "lookup" && len(n.args) == 3:
		return firstTyped(e.shapes([]eval.Node{access{n.args[0], n.args[1:2], n.span}, n.args[2]}, s))
	case kind == eval.List || kind == eval.Map:
		// The functions that give collections take no branches.
		n.args = literals(e.shapes(n.args, s))
		v, _ := e.attempt(n, s)
		return v
	default:
		return shapeless().Like(kind)
	}
}

func (e *evaluator) shapes(nodes []eval.Node, s *eval.Scope) []eval.Value {
	values := make([]eval.Value, len(nodes))
	for i, node := range nodes {
		values[i] = e.shape(node, s)
	}
	return values
}

func literals(values []eval.Value) []eval.Node {
	nodes := make([]eval.Node, len(values))
	for i, v := range values {
		nodes[i] = eval.Literal{Value: v}
	}
	return nodes
}

func shapeless() eval.Value {
	return eval.Value{Kind: eval.Unknown, Text: source.Hole("other", source.Span{})}
}

func firstTyped(values []eval.Value) eval.Value {
	if at := slices.IndexFunc(values, func(v eval.Value) bool { return v.Type() > eval.Unknown }); at >= 0 {
		return values[at]
	}
	return shapeless()
}
