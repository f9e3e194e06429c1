package jinja

import (
	"fmt"
	"math"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

type arithmetic struct {
	left, right eval.Node
	operator    string
	span        source.Span
}

func (n arithmetic) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	a, b := r.Eval(n.left, s), r.Eval(n.right, s)
	v, ok := n.apply(r, a, b)
	if !ok {
		return r.Opaque(n.operator, n.span, a, b)
	}
	return r.Derive(v, a, b)
}

func (n arithmetic) apply(r *eval.Run, a, b eval.Value) (eval.Value, bool) {
	both := func(kind eval.Kind) bool {
		return a.Kind == kind && (b.Kind == kind || b.Missing()) || a.Missing() && b.Kind == kind
	}
	switch {
	case a.IsNumber() && b.IsNumber():
		return calculate(a, n.operator, b, n.span)
	case n.operator == "+" && both(eval.String):
		return eval.NewString(r.Concat(a.Text, b.Text)), true
	case n.operator == "+" && both(eval.List):
		list := eval.NewList(nil, n.span)
		list.List.Extend(r, a)
		list.List.Extend(r, b)
		return list, true
	case n.operator == "*" && b.Kind == eval.Int && (a.Kind == eval.String || a.Kind == eval.List):
		r.Spend(int(max(b.Int(), 0)))
		list := eval.NewList(nil, n.span)
		for range b.Int() {
			if a.Kind == eval.List {
				list.List.Extend(r, a)
			} else {
				list.List.Values = append(list.List.Values, a)
			}
		}
		if a.Kind == eval.String {
			return eval.NewString(r.Join(list.Items(), source.Text{})), true
		}
		return list, true
	case n.operator == "%" && a.Kind == eval.String && b.Tag == tupleTag:
		return percent(r, a.Text, b.Items())
	case n.operator == "%" && a.Kind == eval.String:
		return percent(r, a.Text, []eval.Value{b})
	}
	return eval.Value{}, false
}

// calculate works in floats, and gives up where they are no longer exact.
func calculate(a eval.Value, operator string, b eval.Value, at source.Span) (eval.Value, bool) {
	const exact = 1 << 53
	x, y := a.Float(), b.Float()
	whole := a.Kind == eval.Int && b.Kind == eval.Int
	var z float64
	switch operator {
	case "+":
		z = x + y
	case "-":
		z = x - y
	case "*":
		z = x * y
	case "/":
		z, whole = x/y, false
	case "//":
		z = math.Floor(x / y)
	case "%":
		z = x - y*math.Floor(x/y)
	case "**":
		z, whole = math.Pow(x, y), whole && y >= 0
	}
	ok := math.Abs(z) < exact && math.Abs(x) < exact && math.Abs(y) < exact
	if whole && ok {
		return eval.NewInt(int64(z), at), true
	}
	return eval.NewFloat(z, at), ok
}

// percent is Python's % for %s, %d and %%, with widths on integers.
func percent(r *eval.Run, pattern source.Text, values []eval.Value) (eval.Value, bool) {
	var b source.Builder
	for {
		before, rest, found := pattern.Cut("%")
		if r.Append(&b, before); !found {
			return eval.NewString(b.Text()), len(values) == 0
		}
		verb := rest.String()[:min(rest.Len(), run(rest.String(), isDigit)+1)]
		pattern = rest.From(len(verb))
		switch {
		case verb == "%":
			b.WritePlain(verb)
			continue
		case len(values) == 0:
			return eval.Value{}, false
		case verb == "s" || verb == "d" && values[0].Missing():
			r.Append(&b, r.Format(values[0]))
		case len(verb) <= 3 && strings.HasSuffix(verb, "d") && values[0].IsNumber():
			b.WriteFor(fmt.Sprintf("%"+verb, values[0].Int()), values[0].Text)
		default:
			return eval.Value{}, false
		}
		values = values[1:]
	}
}
