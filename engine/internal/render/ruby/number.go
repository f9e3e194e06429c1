package ruby

import (
	"math"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func (c Call) number() (eval.Value, bool) {
	v, other := c.Self, c.Arg(0)
	if !v.IsNumber() {
		return eval.Value{}, false
	}
	switch c.Name {
	case "+", "-", "*", "/", "%":
		return c.arithmetic(), other.IsNumber()
	case "-@":
		return c.On(eval.NewInt(0, c.At), "-", v), true
	case "to_i":
		return eval.NewInt(v.Int(), v.Span()), true
	case "to_f":
		return eval.NewFloat(v.Float(), v.Span()), true
	case "zero?":
		return c.Equal(v, eval.NewInt(0, c.At), c.At), true
	case "..", "...":
		if c.Name == "..." {
			other = c.On(other, "-", eval.NewInt(1, c.At))
		}
		bounds := eval.NewList([]eval.Value{v, other}, c.At)
		bounds.Tag = rangeTag
		return bounds, true
	case "times":
		c.Name, c.Self = "each", c.count(eval.NewInt(0, c.At), eval.NewInt(v.Int()-1, c.At))
		if c.Block == nil {
			return c.Self, true
		}
		return c.iterate()
	}
	return eval.Value{}, false
}

// arithmetic gives an unknown value where Ruby raises, or needs more than 53 bits.
func (c Call) arithmetic() eval.Value {
	a, b := c.Self.Float(), c.Arg(0).Float()
	whole := c.Self.Kind == eval.Int && c.Arg(0).Kind == eval.Int
	var result float64
	switch c.Name {
	case "+":
		result = a + b
	case "-":
		result = a - b
	case "*":
		result = a * b
	case "%":
		result = a - b*math.Floor(a/b)
	default:
		result = a / b
	}
	const exact = 1 << 53
	switch {
	case math.IsNaN(result) || max(math.Abs(a), math.Abs(b), math.Abs(result)) >= exact:
		return c.Opaque(c.Name, c.At, c.Self, c.Arg(0))
	case whole:
		return eval.NewInt(int64(math.Floor(result)), c.At)
	}
	return eval.NewFloat(result, c.At)
}

// count lists the integers from first to last.
func (c Call) count(first, last eval.Value) eval.Value {
	if first.Kind != eval.Int || last.Kind != eval.Int {
		return c.Opaque("range", c.At, first, last)
	}
	list := eval.NewList(nil, c.At)
	size := int(min(max(last.Float()-first.Float()+1, 0), eval.MaxSteps))
	c.Spend(size)
	for n := range int64(size) {
		list.List.Values = append(list.List.Values, eval.NewInt(first.Int()+n, c.At))
	}
	return list
}
