package jinja

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// test applies what follows "is".
func (o operation) test() (eval.Value, bool) {
	switch o.name {
	case "defined":
		return o.Defined(o.subject, o.Span), true
	case "undefined":
		return o.Not(o.Defined(o.subject, o.Span), o.Span), true
	}
	v, other := Needed(o.Run, o.subject), Needed(o.Run, o.arg(0, "other"))
	if operator := symbolOf(o.name); operator != "" {
		return o.Compare(v, operator, other, o.Span), true
	}
	switch o.name {
	case "none":
		return o.Not(o.NotNull(v, o.Span), o.Span), true
	case "true", "false":
		return o.Equal(v, eval.NewBool(o.name == "true", o.Span), o.Span), true
	case "truthy":
		return o.Bool(v, o.Span), true
	case "falsy":
		return o.Not(v, o.Span), true
	case "in":
		return o.Contains(other, v, o.Span), true
	case "contains":
		return o.Contains(v, other, o.Span), true
	case "even", "odd", "divisibleby":
		divisor := o.Or(0, "num", eval.NewInt(2, o.Span)).Int()
		if divisor == 0 || v.Kind != eval.Int {
			return v, false
		}
		return o.Answer(v, "is "+o.name, o.Span, func() bool { return v.Int()%divisor == 0 != (o.name == "odd") }), true
	case "version", "version_compare":
		operator := symbolOf(o.Or(1, "operator", eval.Plain("eq")).String())
		v = o.AsVersion(v, o.arg(0, "version"))
		order, known := eval.CompareVersions(v, o.arg(0, "version"))
		return o.Ordered(v, operator, o.arg(0, "version"), order, known, o.Span), true
	case "match", "search", "regex":
		return o.matches(v)
	}
	return o.typeTest(v)
}

// symbolOf returns the comparison that a test or a version operator stands for, or "".
func symbolOf(name string) string {
	switch name {
	case "==", "=", "eq", "equalto", "sameas":
		return "=="
	case "!=", "<>", "ne":
		return "!="
	case "<", "lt", "lessthan":
		return "<"
	case "<=", "le":
		return "<="
	case ">", "gt", "greaterthan":
		return ">"
	case ">=", "ge":
		return ">="
	}
	return ""
}

func (o operation) matches(v eval.Value) (eval.Value, bool) {
	pattern := o.pattern()
	if pattern == nil {
		return v, false
	}
	o.Spend(v.Text.Len())
	return o.Answer(v, "matches '"+pattern.String()+"'", o.Span, func() bool {
		match := pattern.FindStringIndex(o.Format(v).String())
		return match != nil && (o.name != "match" || match[0] == 0)
	}), true
}

func (o operation) typeTest(v eval.Value) (eval.Value, bool) {
	var kinds []eval.Kind
	switch o.name {
	case "string":
		kinds = []eval.Kind{eval.String}
	case "number":
		kinds = []eval.Kind{eval.Bool, eval.Int, eval.Float}
	case "integer":
		kinds = []eval.Kind{eval.Int}
	case "float":
		kinds = []eval.Kind{eval.Float}
	case "boolean":
		kinds = []eval.Kind{eval.Bool}
	case "mapping":
		kinds = []eval.Kind{eval.Map}
	case "list", "is_list":
		kinds = []eval.Kind{eval.List}
	case "iterable", "sequence":
		kinds = []eval.Kind{eval.String, eval.List, eval.Map}
	default:
		return v, false
	}
	truth := eval.No
	if v.Kind == eval.Unknown {
		truth = eval.Maybe
	} else if slices.Contains(kinds, v.Kind) {
		truth = eval.Yes
	}
	return o.Ask(v, "is a "+o.name, truth, o.Span), true
}
