package jinja

import (
	"slices"
	"strings"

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
		return o.truthy(v), true
	case "falsy":
		return o.Not(o.truthy(v), o.Span), true
	case "any", "all":
		return o.quantified(v, func(item eval.Value) eval.Value { return o.Bool(item, o.Span) }, o.name == "any")
	case "subset", "issubset":
		return o.quantified(v, func(item eval.Value) eval.Value { return o.Contains(other, item, o.Span) }, false)
	case "superset", "issuperset":
		return o.quantified(other, func(item eval.Value) eval.Value { return o.Contains(v, item, o.Span) }, false)
	case "abs":
		return o.Answer(v, "is an absolute path", o.Span, func() bool { return strings.HasPrefix(v.String(), "/") }), true
	case "lower", "upper":
		s := v.String()
		lower, upper := s == strings.ToLower(s), s == strings.ToUpper(s)
		return o.Answer(v, "is in "+o.name+" case", o.Span, func() bool { return lower != upper && lower == (o.name == "lower") }), v.Kind == eval.String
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
		return o.versionTest(v, o.engine.isAnsible()), true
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

// truthy returns whether a value counts as true. With convert_bool, the words for false do not.
func (o operation) truthy(v eval.Value) eval.Value {
	if o.flag(0, "convert_bool") && v.Kind == eval.String && slices.Contains([]string{"n", "no", "off", "0", "false", "f"}, strings.ToLower(strings.TrimSpace(v.String()))) {
		return o.Switch(v, false, o.Span)
	}
	return o.Bool(v, o.Span)
}

// quantified returns whether some item of a list passes a test, or else whether all do.
func (o operation) quantified(list eval.Value, test func(eval.Value) eval.Value, some bool) (eval.Value, bool) {
	verdict, connect := eval.NewBool(!some, o.Span), o.Both
	if some {
		connect = o.Either
	}
	for _, entry := range o.Entries(list, o.Span) {
		verdict = connect(verdict, func() eval.Value { return test(entry.Value) }, o.Span)
	}
	return verdict, list.Kind == eval.List && !list.Open()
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
