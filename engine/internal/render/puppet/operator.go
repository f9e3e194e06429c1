package puppet

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
)

var language = &eval.Language{Format: format, IsVersion: namesVersion}

// format prints a value as an interpolation does.
func format(r *eval.Run, v eval.Value) source.Text {
	if v.Kind != eval.List && v.Kind != eval.Map {
		return ruby.FormatScalar(v)
	}
	return ruby.FormatMembers(r, v, " => ", r.Format)
}

type variable struct {
	name string
	at   source.Span
}

func (n variable) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	v := r.Lookup(s, n.name, n.at)
	if v.Kind == eval.List && v.Span().IsZero() && len(v.Items()) == 1 {
		// No file holds the list that stands for a parameter's other type.
		v = r.Copy(v)
		v.List.Values[0] = ruby.Used(v.Items()[0], n.at)
	}
	return ruby.Used(v, n.at)
}

type assignment struct {
	names []string
	value eval.Node
	// unpacks says that the names share out a list's items or a hash's members.
	unpacks bool
}

func (n assignment) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	v := r.Computed(func() eval.Value { return r.Eval(n.value, s) })
	for i, name := range n.names {
		switch {
		case !n.unpacks && v.Fixed() && !v.Pinned() && eval.StatesVersion(v.Text) && namesVersion(instanceOf(s).qualify(name), v):
			s.Set(name, r.Input(instanceOf(s).qualify(name), v))
		case !n.unpacks:
			s.Set(name, v)
		case v.Kind == eval.Map:
			s.Set(name, r.Member(v, eval.Plain(name), v.Span()))
		default:
			s.Set(name, r.Member(v, eval.NewInt(int64(i), source.Span{}), v.Span()))
		}
	}
	return v
}

type access struct {
	container eval.Node
	keys      []eval.Node
	at        source.Span
}

func (n access) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	c := ruby.Call{Run: r, At: n.at}
	container, keys := r.Eval(n.container, s), r.EvalAll(n.keys, s)
	// A negative count says where the slice ends.
	if len(keys) == 2 && keys[1].Int() < 0 {
		keys = []eval.Value{c.On(keys[0], "..", keys[1])}
	}
	return c.On(container, "[]", keys...)
}

type binary struct {
	operator    string
	left, right eval.Node
	at          source.Span
}

func (n binary) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	c := ruby.Call{Run: r, At: n.at}
	a, b := r.Eval(n.left, s), r.Eval(n.right, s)
	switch operator := n.operator; {
	case operator == "==":
		return equal(r, a, b, n.at)
	case operator == "!=":
		return r.Not(equal(r, a, b, n.at), n.at)
	case operator == "=~":
		return ruby.Matches(r, a, pattern(b), n.at)
	case operator == "!~":
		return r.Not(ruby.Matches(r, a, pattern(b), n.at), n.at)
	case operator == "in":
		return within(c, a, b)
	case operator == "<<" && a.Type() != eval.Int:
		return c.On(a, "+", eval.NewList([]eval.Value{b}, n.at))
	case operator == "-" && a.Kind == eval.Map:
		return without(c, a, b)
	case (operator == "+" || operator == "-") && a.Kind == eval.List:
		return c.On(a, operator, ruby.AsList(b))
	case a.Kind == eval.String && strings.ContainsAny(operator, "+-*/%"):
		// Puppet would read the string as a number.
		return r.Opaque(operator, n.at, a, b)
	}
	return c.On(a, n.operator, b)
}

// equal compares strings without regard to case.
func equal(r *eval.Run, a, b eval.Value, at source.Span) eval.Value {
	if a.Kind == eval.String && b.Kind == eval.String && strings.EqualFold(a.String(), b.String()) {
		b.Text = a.Text
	}
	return ruby.Equal(r, a, b, at)
}

// pattern reads a string as a regular expression.
func pattern(v eval.Value) eval.Value {
	if v.Kind == eval.String || v.Kind == eval.Unknown {
		return ruby.Regexp(v.Text)
	}
	return v
}

func within(c ruby.Call, item, container eval.Value) eval.Value {
	if container.Kind == eval.String && item.Tag == 0 {
		return c.Contains(c.On(container, "downcase"), c.On(item, "downcase"), c.At)
	}
	candidates := ruby.AsList(container)
	if container.Kind == eval.Map {
		candidates = c.On(container, "keys")
	}
	if item.Tag != 0 && candidates.Kind == eval.List {
		found := eval.NewBool(false, c.At)
		for _, candidate := range candidates.Items() {
			found = c.Either(found, func() eval.Value { return ruby.Matches(c.Run, candidate, item, c.At) }, c.At)
		}
		return found
	}
	if at := slices.IndexFunc(candidates.Items(), func(v eval.Value) bool { return strings.EqualFold(v.String(), item.String()) }); at >= 0 {
		item.Text = candidates.Items()[at].Text
	}
	return c.Contains(container, item, c.At)
}

// without returns a hash without some keys, or a list without some items.
func without(c ruby.Call, container, unwanted eval.Value) eval.Value {
	if unwanted.Kind == eval.Map {
		unwanted = c.On(unwanted, "keys")
	}
	switch list := ruby.AsList(unwanted); {
	case container.Kind == eval.String:
		return c.On(container, "gsub", unwanted, eval.Plain(""))
	case container.Kind == eval.Map && list.Kind == eval.List:
		return c.On(container, "except", list.Items()...)
	default:
		return c.On(container, "-", list)
	}
}
