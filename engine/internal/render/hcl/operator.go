package hcl

import (
	"cmp"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// operation is an operator with its one or two operands.
type operation struct {
	operator *hclsyntax.Operation
	operands []eval.Node
	span     source.Span
}

func (n operation) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	e := evaluatorOf(s)
	switch n.operator {
	case hclsyntax.OpLogicalNot:
		return r.Not(e.condition(r.Eval(n.operands[0], s), n.span), n.span).Like(eval.Bool)
	case hclsyntax.OpLogicalAnd, hclsyntax.OpLogicalOr:
		return n.connect(e, s)
	}
	operands, symbol := r.EvalAll(n.operands, s), n.symbol()
	if symbol == "==" || symbol == "!=" {
		if a, b := operands[0], operands[1]; a.Kind == b.Kind && a.Kind >= eval.List && formOf(a) != formOf(b) {
			// A list never equals a tuple, not even an empty one.
			return eval.NewBool(symbol == "!=", n.span)
		}
		return r.Compare(operands[0], symbol, operands[1], n.span).Like(eval.Bool)
	}
	known := true
	for i, operand := range operands {
		var ok bool
		if operands[i], ok = asNumber(operand); !ok {
			return e.fail(n.span, operand)
		}
		known = known && operands[i].IsNumber()
	}
	switch {
	case n.operator.Type == cty.Bool:
		return r.Compare(operands[0], symbol, operands[1], n.span).Like(eval.Bool)
	case !known:
		return r.Opaque(symbol, n.span, operands...).Like(eval.Int)
	}
	return r.Derive(e.compute(n.operator.Impl, operands, n.span), operands...)
}

// connect is && and ||. An operand that settles the answer makes a failure of the other one harmless.
func (n operation) connect(e *evaluator, s *eval.Scope) eval.Value {
	earlier := e.failure
	failed := earlier
	operand := func(i int) eval.Value {
		e.failure = earlier
		v := e.condition(e.Eval(n.operands[i], s), n.span)
		failed = cmp.Or(failed, e.failure)
		return v
	}
	connect, settled := e.Both, eval.No
	if n.operator == hclsyntax.OpLogicalOr {
		connect, settled = e.Either, eval.Yes
	}
	v := connect(operand(0), func() eval.Value { return operand(1) }, n.span).Like(eval.Bool)
	if e.failure = failed; failed != earlier && !e.Doubtful(v) && e.Truth(v) == settled {
		e.failure = earlier
	}
	return v
}

func (n operation) symbol() string {
	switch n.operator {
	case hclsyntax.OpEqual:
		return "=="
	case hclsyntax.OpNotEqual:
		return "!="
	case hclsyntax.OpLessThan:
		return "<"
	case hclsyntax.OpLessThanOrEqual:
		return "<="
	case hclsyntax.OpGreaterThan:
		return ">"
	case hclsyntax.OpGreaterThanOrEqual:
		return ">="
	case hclsyntax.OpAdd:
		return "sum"
	case hclsyntax.OpSubtract:
		return "difference"
	case hclsyntax.OpMultiply:
		return "product"
	case hclsyntax.OpDivide:
		return "quotient"
	case hclsyntax.OpModulo:
		return "remainder"
	}
	return "negative"
}

// condition returns a value as a Boolean, which remembers what would change it.
func (e *evaluator) condition(v eval.Value, at source.Span) eval.Value {
	b, ok := asBool(v)
	switch {
	case !ok:
		return e.fail(at, v).Like(eval.Bool)
	case v.Kind != eval.String:
		return b
	case b.Kind == eval.Bool:
		return e.Switch(v, b.True(), at)
	}
	return e.Ask(v, "is true", eval.Maybe, at).Like(eval.Bool)
}
