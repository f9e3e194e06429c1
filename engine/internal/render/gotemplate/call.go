package gotemplate

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Call is a call of a function or a method.
type Call struct {
	*eval.Run
	Name  string
	Args  []eval.Value
	Span  source.Span
	frame *frame
}

// function is one of those that all engines have.
type function struct {
	// least is the number of arguments that it needs.
	least int
	apply func(Call) eval.Value
}

var functions = sync.OnceValue(func() map[string]function {
	all := map[string]function{}
	for _, some := range []map[string]function{logicFunctions(), textFunctions(), regexFunctions(), listFunctions(), dictFunctions(), numberFunctions(), encodingFunctions(), versionFunctions()} {
		maps.Copy(all, some)
	}
	return all
})

// plainName returns the name of a function without the prefix of its twin, which differs only in how it fails.
func plainName(name string) string {
	if rest, found := strings.CutPrefix(name, "must"); found && rest != "" {
		return strings.ToLower(rest[:1]) + rest[1:]
	}
	return name
}

// Functions lists the names of those that are evaluated.
func Functions() []string { return slices.Sorted(maps.Keys(functions())) }

// Apply calls a function at the same place. One that is not known has an unknown result.
func (c Call) Apply(name string, args ...eval.Value) eval.Value {
	c.Name, c.Args = plainName(name), args
	if c.frame.Function != nil {
		if v, found := c.frame.Function(c); found {
			return v
		}
	}
	if f, found := functions()[c.Name]; found && len(args) >= f.least {
		return f.apply(c)
	}
	return c.Unknown()
}

// Unknown returns the result of a call that cannot be evaluated.
func (c Call) Unknown() eval.Value { return c.Opaque(c.Name, c.Span, c.Args...) }

func (c Call) last() eval.Value { return c.Args[len(c.Args)-1] }

// text returns an argument as it prints.
func (c Call) text(i int) source.Text {
	text := c.Format(c.Args[i])
	c.Reserve(text.Len())
	return text
}

// known reports whether no argument is unknown or has a hole.
func (c Call) known() bool {
	return !slices.ContainsFunc(c.Args, func(v eval.Value) bool { return !v.Known() })
}

// result returns a value that was computed from the arguments, of which the last is the subject.
func (c Call) result(v eval.Value) eval.Value {
	if len(c.Args) > 0 {
		v = c.Derive(v, c.last())
	}
	return c.Derive(v, c.Args...)
}

// textResult is result for a string that keeps the places of its characters.
func (c Call) textResult(text source.Text) eval.Value { return c.result(eval.NewString(text)) }

// newText is result for a string that counts as written where the subject is.
func (c Call) newText(s string) eval.Value {
	c.Reserve(len(s))
	return c.textResult(source.Mapped(s, c.last().Span().Or(c.Span)))
}

// member returns the member of a map or a list, or nil.
func (c Call) member(container, key eval.Value) eval.Value {
	v := c.Member(container, key, c.Span)
	switch {
	case v.Kind == eval.Undefined && !c.frame.Incomplete:
		v.Kind, v.Text = eval.Null, source.Mapped("", c.Span)
	case v.Kind == eval.String && v.Tag == Deferred:
		c.Name, c.Args = "", []eval.Value{v}
		v, _ = c.frame.Method(c)
	}
	return v
}
