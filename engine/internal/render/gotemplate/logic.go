package gotemplate

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// logicFunctions are those that compare, choose, and run other templates.
func logicFunctions() map[string]function {
	compare := func(operator string) function {
		return function{2, func(c Call) eval.Value { return c.Compare(c.Args[0], operator, c.Args[1], c.Span) }}
	}
	not := function{1, func(c Call) eval.Value { return c.Not(c.Args[0], c.Span) }}
	return map[string]function{
		"not": not, "empty": not,
		"eq": {2, Call.equalsAny}, "deepEqual": compare("=="), "ne": compare("!="),
		"lt": compare("<"), "le": compare("<="), "gt": compare(">"), "ge": compare(">="),
		"default": {1, func(c Call) eval.Value { return c.firstFilled(c.last(), c.Args[0]) }},
		"coalesce": {0, func(c Call) eval.Value {
			return c.firstFilled(append(c.Args[:len(c.Args):len(c.Args)], eval.NewNull(c.Span))...)
		}},
		"all":      {0, func(c Call) eval.Value { return c.connect(c.Both, true) }},
		"any":      {0, func(c Call) eval.Value { return c.connect(c.Either, false) }},
		"ternary":  {3, Call.ternary},
		"required": {2, Call.required},
		"fail":     {1, Call.fail},
		"include":  {2, Call.include},
		"tpl":      {2, Call.tpl},
		"kindOf":   {1, Call.typeOf}, "typeOf": {1, Call.typeOf},
		"kindIs": {2, Call.typeIs}, "typeIs": {2, Call.typeIs}, "typeIsLike": {2, Call.typeIs},
	}
}

func (c Call) equalsAny() eval.Value {
	equal := c.Equal(c.Args[0], c.Args[1], c.Span)
	for _, other := range c.Args[2:] {
		equal = c.Either(equal, func() eval.Value { return c.Equal(c.Args[0], other, c.Span) }, c.Span)
	}
	return equal
}

func (c Call) connect(connective func(eval.Value, func() eval.Value, source.Span) eval.Value, empty bool) eval.Value {
	all := eval.NewBool(empty, c.Span)
	for _, arg := range c.Args {
		all = connective(all, func() eval.Value { return c.Bool(arg, c.Span) }, c.Span)
	}
	return all
}

// firstFilled returns the first value that may be other than empty, or else the last.
func (c Call) firstFilled(values ...eval.Value) eval.Value {
	if len(values) == 1 || c.Truth(values[0]) != eval.No {
		return values[0]
	}
	return c.Fallback(values[0], c.firstFilled(values[1:]...))
}

func (c Call) ternary() eval.Value {
	if c.Truth(c.Args[2]) == eval.Maybe && c.Args[0].Kind < eval.List && c.Args[1].Kind < eval.List {
		return c.Unknown()
	}
	if c.Decide(eval.Fork{At: c.Span, Then: c.Span, Else: c.Span}, c.Args[2]) {
		return c.Args[0]
	}
	return c.Args[1]
}

// required stands in for a missing value, which every user must give.
func (c Call) required() eval.Value {
	if v := c.Args[1]; isNil(v) || v.Kind == eval.String && v.Text.Len() == 0 {
		return c.Opaque("required", c.Span, v)
	}
	return c.Args[1]
}

func (c Call) fail() eval.Value {
	c.Refuse()
	return eval.Value{}
}

func (c Call) include() eval.Value {
	if t := c.frame.lookup(c.Run, c.Args[0].String()); t != nil {
		return eval.NewString(c.Capture(func() { c.frame.run(c.Run, t, c.Args[1], c.Span) }))
	}
	if name := c.Args[0].String(); c.frame.Function != nil {
		if v, found := c.frame.Function(Call{c.Run, name, c.Args[1:], c.Span, c.frame}); found {
			return v
		}
	}
	return c.Unknown()
}

func (c Call) tpl() eval.Value {
	if c.Args[0].Kind == eval.Unknown {
		return c.Args[0]
	}
	return c.Derive(c.frame.expand(c.Run, c.text(0), c.Args[1], c.Span), c.Args[0])
}

// typeName returns the name of the subject's kind or type, or "".
func (c Call) typeName() string {
	if c.Name[0] == 'k' {
		return typeNames[c.last().Type()].kind
	}
	return typeNames[c.last().Type()].typ
}

func (c Call) typeOf() eval.Value {
	if c.typeName() == "" {
		return c.Unknown()
	}
	return c.textResult(source.Mapped(c.typeName(), c.Span))
}

func (c Call) typeIs() eval.Value {
	truth := eval.No
	switch wanted := c.Args[0]; {
	case wanted.String() == "invalid" && c.last().Kind != eval.Undefined:
		return c.Not(c.NotNull(c.last(), c.Span), c.Span)
	case c.typeName() == "" || !wanted.Known():
		truth = eval.Maybe
	case c.typeName() == wanted.String(), c.typeName() == "int" && wanted.String() == "int64":
		truth = eval.Yes
	}
	return c.Ask(c.last(), "is a "+source.Display(c.Args[0].String()), truth, c.Span)
}
