package puppet

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

type attribute struct {
	name  source.Text
	value eval.Node
}

// arguments are the attributes of a resource, each evaluated when it is asked for.
type arguments struct {
	// attributes are in order of precedence.
	attributes []attribute
	scope      *eval.Scope
	at         source.Span
	// overrides says that they change a resource that is declared elsewhere.
	overrides bool
}

func argumentsOf(hash eval.Value, at source.Span) *arguments {
	return &arguments{attributes: []attribute{{source.Plain("*"), eval.Literal{Value: hash}}}, at: at}
}

// get returns an attribute, or undef. It is unknown if an unknown hash may hold it.
func (a *arguments) get(r *eval.Run, name string) eval.Value {
	if a == nil {
		return eval.Value{}
	}
	r.Spend(len(a.attributes) / 8)
	named := func(name string) int {
		return slices.IndexFunc(a.attributes, func(other attribute) bool { return other.name.String() == name })
	}
	if n := named(name); n >= 0 {
		return r.Computed(func() eval.Value { return r.Eval(a.attributes[n].value, a.scope) })
	}
	if n := named("*"); n >= 0 {
		if v := r.Member(r.Eval(a.attributes[n].value, a.scope), eval.Plain(name), a.at); v.Kind != eval.Undefined {
			return v
		}
	}
	return eval.Value{}
}

// text returns an attribute as a string, or the fallback if it is not given.
func (a *arguments) text(r *eval.Run, name, fallback string) string {
	if v := a.get(r, name); v.Kind != eval.Null {
		return v.String()
	}
	return fallback
}

// bind gives a parameter its value.
func (i *instance) bind(r *eval.Run, p parameter) eval.Value {
	if i.title != nil {
		return i.passed(r, p, i.scope, i.arguments.get(r, p.name.String()))
	}
	name := i.qualify(p.name.String())
	v, found := i.setting(r, p)
	if !found {
		v = r.Computed(func() eval.Value { return i.passed(r, p, i.scope, v) })
	}
	return typing{r, i.scope}.input(name, p, v, found || p.fallback != nil)
}

// passed returns an argument or, in place of undef, the default.
func (i *instance) passed(r *eval.Run, p parameter, s *eval.Scope, v eval.Value) eval.Value {
	if v.Kind != eval.Null {
		return v
	}
	if fallback := r.Eval(p.fallback, s); fallback.Kind != eval.Null || v.Fixed() {
		return fallback
	}
	return v
}

// setting returns what the user, a declaration or Hiera gives a parameter of a class.
func (i *instance) setting(r *eval.Run, p parameter) (v eval.Value, found bool) {
	short := p.name.String()
	for _, name := range []string{i.qualify(short), short} {
		if v, found = i.givenValue(r, name); found {
			return v, true
		}
	}
	if slices.ContainsFunc(i.module.declarers(i.definition), func(d declarer) bool { return d.configures(i.name) }) {
		i.findDeclaration(r)
	}
	if v = i.arguments.get(r, short); v.Kind != eval.Null {
		return v, true
	}
	if stored, ok := i.lookup(r, i.qualify(short), ""); ok {
		return stored, true
	}
	return v, false
}

func (c *compilation) givenValue(r *eval.Run, name string) (eval.Value, bool) {
	node, ok := c.module.given[name]
	if !ok {
		return eval.Value{}, false
	}
	r.ReadAt(node.Span())
	return r.FromYAML(node, nil), true
}

// input makes a parameter something that users may set to any value of its type.
func (t typing) input(name string, p parameter, v eval.Value, hasValue bool) eval.Value {
	example := t.example(p.dataType)
	if !hasValue {
		v = eval.Value{Kind: eval.Unknown, Text: source.Hole(name, p.name.Span())}
	}
	switch {
	case namesVersion(name, v) && (v.Kind == eval.Unknown || v.Kind == eval.Null):
		// The newest of the versions that the type allows shows how they are spelt.
		options := append([]eval.Value{eval.Plain("")}, t.options(p.dataType)...)
		return t.Input(name, slices.MaxFunc(options, func(a, b eval.Value) int { order, _ := eval.CompareVersions(a, b); return order }))
	case namesVersion(name, v) && !v.Pinned():
		return t.Input(name, v)
	case !v.Fixed() || v.Pinned():
	case v.Kind == eval.Null || v.Kind == eval.Unknown:
		v = t.Optional(name, v, example)
	case v.Kind == eval.String && slices.Equal(t.kinds(p.dataType), []eval.Kind{eval.String, eval.List}) && t.Choice(model.Atom{Subject: name, Relation: "is a list"}, p.name.Span()):
		v = eval.NewList([]eval.Value{t.Unknown(name+"[0]", source.Span{}).Like(eval.String)}, source.Span{})
	default:
		v = t.Input(name, v)
		if options := t.options(p.dataType); v.Kind == eval.Unknown && len(options) > 0 {
			v = t.narrow(v, options)
		}
	}
	if v.Type() == eval.Unknown && (!t.admits(p.dataType, eval.Null) || t.Truth(t.NotNull(v, source.Span{})) == eval.Yes) {
		return v.Like(example.Type())
	}
	return v
}

// narrow returns the one option that a variant leaves an Enum. If it leaves none, no user can get there.
func (t typing) narrow(v eval.Value, options []eval.Value) eval.Value {
	options = slices.DeleteFunc(options, func(option eval.Value) bool { return t.Truth(t.Equal(v, option, source.Span{})) == eval.No })
	switch len(options) {
	case 0:
		t.Abandon()
	case 1:
		return t.Fallback(v, options[0])
	}
	return v
}
