package jinja

import (
	"math"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// numberFilter applies the filters that give a number.
func (o operation) numberFilter() (eval.Value, bool) {
	v := o.subject
	switch o.name {
	case "int", "float":
		return o.number()
	case "abs":
		if v.Float() < 0 {
			return calculate(v, "*", eval.NewInt(-1, o.Span), o.Span)
		}
		return v, v.IsNumber()
	case "round":
		return o.round()
	case "pow":
		if exponent := o.arg(0, "y"); v.IsNumber() && exponent.IsNumber() {
			return calculate(eval.NewFloat(v.Float(), o.Span), "**", exponent, o.Span)
		}
	case "human_to_bytes":
		return o.bytes()
	}
	return eval.Value{}, false
}

func (o operation) number() (eval.Value, bool) {
	v := o.subject
	s := strings.TrimSpace(v.String())
	f, err := strconv.ParseFloat(s, 64)
	if base := o.count(1, "base", 10); base != 10 && v.Kind == eval.String {
		n, err := strconv.ParseInt(s, base, 64)
		return eval.NewInt(n, v.Span()), err == nil
	}
	switch {
	case !v.Known() || math.IsNaN(f) || math.Abs(f) > 1<<53:
		return v, false
	case v.Kind == eval.Int && o.name == "int":
		return v, true
	case v.True():
		f = 1
	case err != nil && v.Kind != eval.Bool:
		if fallback, ok := o.Get(0, "default"); ok {
			return fallback, true
		}
	}
	if o.name == "int" {
		return eval.NewInt(int64(f), v.Span()), true
	}
	return eval.NewFloat(f, v.Span()), true
}

func (o operation) round() (eval.Value, bool) {
	v, precision := o.subject, o.count(0, "precision", 0)
	if !v.IsNumber() || precision < 0 || precision > 15 {
		return v, false
	}
	if toward := map[string]func(float64) float64{"ceil": math.Ceil, "floor": math.Floor}[o.arg(1, "method").String()]; toward != nil {
		scale := math.Pow10(precision)
		return eval.NewFloat(toward(v.Float()*scale)/scale+0, o.Span), true
	}
	if v.Kind == eval.Int {
		return v, true
	}
	// Printing rounds the exact value, as Python does.
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'f', precision, 64), 64)
	return eval.NewFloat(rounded, o.Span), err == nil
}

// bytes reads a size such as "1.5 GB", whose units are powers of 1024.
func (o operation) bytes() (eval.Value, bool) {
	s := strings.TrimSpace(o.subject.String())
	digits := run(s, func(c byte) bool { return isDigit(c) || c == '.' })
	size, err := strconv.ParseFloat(s[:digits], 64)
	unit := strings.TrimSuffix(strings.TrimSpace(s[digits:]), "B")
	power := strings.Index("KMGT", strings.ToUpper(unit)) + 1
	if err != nil || len(unit) > 1 || power == 0 || len(o.operands()) > 1 {
		return eval.Value{}, false
	}
	size = math.RoundToEven(math.Ldexp(size, 10*power*len(unit)))
	return eval.NewInt(int64(size), o.subject.Span()), size < 1<<53
}
