package jinja

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// scoped is a block whose variables end with it.
type scoped struct{ body eval.Block }

func (n scoped) Eval(r *eval.Run, s *eval.Scope) eval.Value { return r.Eval(n.body, s.Child()) }

// captured has the text of a block as its value. Ansible, unless it is classic, gives it the one value that it prints.
type captured struct {
	body   eval.Block
	engine Engine
}

func (n captured) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	render := func(s *eval.Scope) source.Text { return r.Capture(func() { r.Eval(n.body, s.Child()) }) }
	if n.engine == Jinja2 || n.engine == ClassicAnsible {
		return eval.NewString(render(s))
	}
	v := soleValue(r, s, source.Span{}, render)
	if v.Kind == eval.Null && n.engine != ModernAnsible && n.engine != NativeAnsible {
		v.Kind = eval.String
	}
	return v
}

type assignment struct {
	names []string
	// attribute is set when a member of a namespace is assigned.
	attribute source.Text
	value     eval.Node
}

func (n assignment) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	v := r.Eval(n.value, s)
	if n.attribute.Len() == 0 {
		unpack(r, s, n.names, v)
	} else if namespace := r.Lookup(s, n.names[0], n.attribute.Span()); namespace.Kind == eval.Map {
		namespace.Map.Set(eval.NewString(n.attribute), v)
	}
	return eval.Value{}
}

func unpack(r *eval.Run, s *eval.Scope, names []string, v eval.Value) {
	if len(names) == 1 {
		s.Set(names[0], v)
		return
	}
	for i, name := range names {
		s.Set(name, r.Member(v, eval.NewInt(int64(i), source.Span{}), v.Span()))
	}
}

type loop struct {
	names            []string
	items, filter    eval.Node
	body, otherwise  eval.Block
	header, bodySpan source.Span
	recursive        bool
}

func (n *loop) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	n.run(r, s, r.Eval(n.items, s), 1)
	return eval.Value{}
}

func (n *loop) run(r *eval.Run, s *eval.Scope, items eval.Value, depth int64) {
	items = sequence(r, items, n.header)
	if n.filter != nil && items.Kind == eval.List {
		items = n.chosen(r, s, items)
	}
	ran := false
	r.Each(items, n.bodySpan.Or(n.header), func(index, item eval.Value) {
		ran = true
		inner := s.Child()
		unpack(r, inner, n.names, item)
		inner.Resolve = func(_ *eval.Run, name string, at source.Span) (eval.Value, bool) {
			if name != "loop" {
				return eval.Value{}, false
			}
			state := loopState(items.Items(), int(index.Int()), at)
			state.Map.Set(eval.Plain("depth"), eval.NewInt(depth, at))
			state.Map.Set(eval.Plain("depth0"), eval.NewInt(depth-1, at))
			if n.recursive {
				state.Call = n.recursiveCall(s, depth+1)
			}
			return state, true
		}
		r.Eval(n.body, inner)
	})
	if !ran {
		r.Eval(n.otherwise, s.Child())
	}
}

// recursiveCall returns the loop() function of a recursive loop. Recursing over unknown items would never end, so they
// give a hole.
func (n *loop) recursiveCall(s *eval.Scope, depth int64) func(*eval.Run, eval.Args) eval.Value {
	return func(r *eval.Run, args eval.Args) eval.Value {
		defer r.Enter(args.Span)()
		items := args.Or(0, "", eval.Value{})
		if !items.Known() {
			return r.Opaque("loop", args.Span, items)
		}
		return eval.NewString(r.Capture(func() { n.run(r, s, items.Bare(), depth) }))
	}
}

func (n *loop) chosen(r *eval.Run, s *eval.Scope, items eval.Value) eval.Value {
	kept := eval.NewList(nil, n.header)
	for _, item := range items.Items() {
		inner := s.Child()
		unpack(r, inner, n.names, item)
		if r.Decide(eval.Fork{At: n.header, Then: n.bodySpan, Likely: true}, r.Eval(n.filter, inner)) {
			kept.List.Values = append(kept.List.Values, item)
		}
	}
	return r.Derive(kept, items)
}

func loopState(items []eval.Value, index int, at source.Span) eval.Value {
	length := max(len(items), 1)
	state := eval.NewMap(at)
	set := func(name string, v eval.Value) { state.Map.Set(eval.Plain(name), v) }
	count := func(name string, n int) { set(name, eval.NewInt(int64(n), at)) }
	count("index", index+1)
	count("index0", index)
	count("revindex", length-index)
	count("revindex0", length-index-1)
	count("length", length)
	set("first", eval.NewBool(index == 0, at))
	set("last", eval.NewBool(index == length-1, at))
	if index > 0 {
		set("previtem", items[index-1])
	}
	if index+1 < length {
		set("nextitem", items[index+1])
	}
	return state
}

type parameter struct {
	name     source.Text
	fallback eval.Node
}

type macro struct {
	name       string
	parameters []parameter
	body       captured
}

func (n macro) Eval(_ *eval.Run, s *eval.Scope) eval.Value {
	s.Set(n.name, n.function(s))
	return eval.Value{}
}

func (n macro) function(s *eval.Scope) eval.Value {
	return eval.NewFunction(func(r *eval.Run, args eval.Args) eval.Value {
		defer r.Enter(args.Span)()
		inner := s.Child()
		extra := eval.NewMap(args.Span)
		extra.Map.Update(r, eval.Value{Kind: eval.Map, Map: args.Named})
		for i, p := range n.parameters {
			v, given := args.Get(i, p.name.String())
			switch {
			case given:
				extra.Map.Delete(r, p.name.String())
			case extra.Open():
				v = r.Opaque(p.name.String(), p.name.Span())
			case p.fallback != nil:
				v = r.Eval(p.fallback, inner)
			default:
				v = eval.NewUndefined(p.name.String(), p.name.Span())
			}
			inner.Set(p.name.String(), v)
		}
		if caller, ok := args.Named.Get("caller"); ok {
			inner.Set("caller", caller)
		}
		inner.Set("kwargs", extra)
		inner.Set("varargs", tuple(args.Span, args.Positional[min(len(n.parameters), len(args.Positional)):]...))
		return n.body.Eval(r, inner)
	})
}

type callBlock struct {
	caller macro
	call   eval.Node
	span   source.Span
}

func (n callBlock) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	var function eval.Value
	var a arguments
	switch c := n.call.(type) {
	case *call:
		function, a = r.Eval(c.function, s), c.arguments
	case *methodCall:
		function, a = r.Member(r.Eval(c.receiver, s), eval.NewString(c.name), n.span), c.arguments
	}
	args := a.evaluate(r, s)
	args.Named.Set(eval.Plain("caller"), n.caller.function(s))
	r.Write(r.Format(invoke(r, function, args)))
	return eval.Value{}
}

// inclusion has the text of another template as its value.
type inclusion struct {
	name eval.Node
	load func(r *eval.Run, name string, at source.Span) *Template
	at   source.Span
}

func (n inclusion) find(r *eval.Run, s *eval.Scope) (*Template, eval.Value) {
	name := r.Eval(n.name, s)
	if n.load == nil || name.Kind != eval.String || !name.Known() {
		return nil, name
	}
	return n.load(r, name.String(), n.at), name
}

func (n inclusion) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	t, name := n.find(r, s)
	if t == nil {
		return r.Opaque("include", n.at, name)
	}
	return eval.NewString(t.run(r, s.Child()))
}

// importation binds what another template defines: all as one module, or some names.
type importation struct {
	file    inclusion
	module  string
	names   []source.Text
	aliases []string
}

func (n importation) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	t, name := n.file.find(r, s)
	if t == nil {
		s.Set(n.module, r.Opaque("import", n.file.at, name))
		for i, name := range n.names {
			s.Set(n.aliases[i], r.Unknown(name.String(), name.Span()))
		}
		return eval.Value{}
	}
	module := r.Once(t.span, func() eval.Value {
		top := s.Child()
		t.run(r, top)
		return top.Variables(n.file.at)
	})
	s.Set(n.module, module)
	for i, name := range n.names {
		s.Set(n.aliases[i], r.Member(module, eval.NewString(name), name.Span()))
	}
	return eval.Value{}
}
