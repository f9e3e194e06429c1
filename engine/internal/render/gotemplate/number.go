package gotemplate

import (
	"math"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func numberFunctions() map[string]function {
	toInt, add := integers(1, nil), integers(1, func(a, b int64) (int64, bool) { return a + b, true })
	return map[string]function{
		"int": toInt, "int64": toInt, "atoi": toInt, "float64": floats(nil),
		"add": add,
		"add1": {1, func(c Call) eval.Value {
			c.Args = []eval.Value{eval.NewInt(1, c.Span), c.Args[0]}
			return add.apply(c)
		}},
		"sub":  integers(2, func(a, b int64) (int64, bool) { return a - b, true }),
		"mul":  integers(1, func(a, b int64) (int64, bool) { return a * b, true }),
		"div":  integers(2, func(a, b int64) (int64, bool) { return a / nonZero(b), b != 0 }),
		"mod":  integers(2, func(a, b int64) (int64, bool) { return a % nonZero(b), b != 0 }),
		"max":  integers(1, func(a, b int64) (int64, bool) { return max(a, b), true }),
		"min":  integers(1, func(a, b int64) (int64, bool) { return min(a, b), true }),
		"addf": floats(func(a, b float64) float64 { return a + b }),
		"subf": floats(func(a, b float64) float64 { return a - b }),
		"mulf": floats(func(a, b float64) float64 { return a * b }),
		"divf": floats(func(a, b float64) float64 { return a / b }),
		"maxf": floats(math.Max), "minf": floats(math.Min),
		"floor": rounding(math.Floor), "ceil": rounding(math.Ceil),
	}
}

func nonZero(n int64) int64 {
	if n == 0 {
		return 1
	}
	return n
}

// asInt converts as Sprig does, for which what is no number is 0.
func asInt(v eval.Value) int64 {
	if v.Kind == eval.String {
		whole, _, _ := strings.Cut(v.String(), ".")
		n, _ := strconv.ParseInt(whole, 0, 64)
		return n
	}
	return int64(asFloat(v))
}

func asFloat(v eval.Value) float64 {
	if v.True() {
		return 1
	}
	f, _ := strconv.ParseFloat(v.String(), 64)
	return f
}

// fillable reports whether all arguments are known, and none awaits another program, as ${PODS} does. One that is nil or
// empty counts as 0, but may be filled in.
func (c Call) fillable() bool {
	for i := range c.Args {
		if text := c.text(i); !text.Known() || strings.ContainsAny(text.String(), "${[") {
			return false
		}
	}
	return true
}

// integers is a function that combines its arguments from the left. Without a way to combine them, it converts the first.
func integers(least int, combine func(a, b int64) (int64, bool)) function {
	return function{least, func(c Call) eval.Value {
		n, ok := asInt(c.Args[0]), c.fillable()
		for i := 1; ok && combine != nil && i < len(c.Args); i++ {
			n, ok = combine(n, asInt(c.Args[i]))
		}
		if !ok {
			return c.Unknown().Like(eval.Int)
		}
		return c.result(eval.NewInt(n, c.last().Span()))
	}}
}

// floats is integers for fractions. Sprig computes in decimals, so the noise of binary ones is rounded away.
func floats(combine func(a, b float64) float64) function {
	return function{1, func(c Call) eval.Value {
		f := asFloat(c.Args[0])
		for i := 1; combine != nil && i < len(c.Args); i++ {
			f, _ = strconv.ParseFloat(strconv.FormatFloat(combine(f, asFloat(c.Args[i])), 'g', 15, 64), 64)
		}
		if !c.fillable() || math.IsInf(f, 0) || math.IsNaN(f) {
			return c.Unknown()
		}
		return c.result(newFloat(f, c.last().Span()))
	}}
}

func rounding(round func(float64) float64) function {
	return function{1, func(c Call) eval.Value {
		if !c.fillable() {
			return c.Unknown()
		}
		return c.result(newFloat(round(asFloat(c.Args[0])), c.last().Span()))
	}}
}
