package jinja

import (
	"math"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

type arguments struct {
	positional, named []eval.Node
	names             []source.Text
	// rest and more are what follows * and **.
	rest, more eval.Node
	span       source.Span
	engine     Engine
}

// on returns the operation of a name on a subject.
func (a arguments) on(r *eval.Run, s *eval.Scope, name string, subject eval.Value) operation {
	return operation{r, a.evaluate(r, s), name, subject, a.engine}
}

func (a arguments) evaluate(r *eval.Run, s *eval.Scope) eval.Args {
	args := eval.Args{Span: a.span, Positional: r.EvalAll(a.positional, s), Named: &eval.Members{}}
	if a.rest != nil {
		items := eval.Items{Values: args.Positional}
		items.Extend(r, r.Eval(a.rest, s))
		args.Positional = items.Values
	}
	for i, name := range a.names {
		args.Named.Set(eval.NewString(name), r.Eval(a.named[i], s))
	}
	args.Named.Update(r, r.Eval(a.more, s))
	return args
}

// operation is a filter, test or method being applied to a subject.
type operation struct {
	*eval.Run
	eval.Args
	name    string
	subject eval.Value
	engine  Engine
}

// byName is the position of an argument that can only be given by its name.
const byName = math.MaxInt

func (o operation) operands() []eval.Value {
	operands := append([]eval.Value{o.subject}, o.Positional...)
	for _, entry := range o.Named.Entries() {
		operands = append(operands, entry.Value)
	}
	return operands
}

// unknown is the result when the operation is not supported, or its operands are not known.
func (o operation) unknown() eval.Value { return o.Opaque(o.name, o.Span, o.operands()...) }

func (o operation) arg(position int, name string) eval.Value {
	return o.Or(position, name, eval.Value{})
}

func (o operation) flag(position int, name string) bool {
	return o.Truth(o.arg(position, name)) == eval.Yes
}

func (o operation) count(position int, name string, fallback int) int {
	if v := o.arg(position, name); v.Kind == eval.Int {
		return int(v.Int())
	}
	return fallback
}

// knownArguments reports whether every argument is known.
func (o operation) knownArguments() bool {
	return !slices.ContainsFunc(o.operands()[1:], func(v eval.Value) bool { return !v.Known() })
}

// then returns another operation, on a new subject, with the arguments from a position on.
func (o operation) then(name string, subject eval.Value, from int) operation {
	o.name, o.subject, o.Positional = name, subject, o.Positional[min(from, len(o.Positional)):]
	return o
}

type filtering struct {
	subject   eval.Node
	name      string
	arguments arguments
}

func (n *filtering) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	return n.arguments.on(r, s, n.name, r.Eval(n.subject, s)).filter()
}

type predicate filtering

func (n *predicate) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	o := n.arguments.on(r, s, n.name, r.Eval(n.subject, s))
	if v, ok := o.test(); ok {
		return v
	}
	return o.unknown()
}

type methodCall struct {
	receiver  eval.Node
	name      source.Text
	arguments arguments
}

func (n *methodCall) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	receiver := r.Eval(n.receiver, s)
	args := n.arguments.evaluate(r, s)
	if function, _ := receiver.Map.Get(n.name.String()); function.Kind == eval.Function {
		return invoke(r, function, args)
	}
	if receiver.Kind == eval.Function && receiver.Tag == ModuleTag {
		return invoke(r, receiver.Call(r, eval.Args{Span: args.Span, Positional: []eval.Value{eval.NewString(n.name)}}), args)
	}
	return operation{r, args, n.name.String(), receiver, n.arguments.engine}.method()
}

type call struct {
	function  eval.Node
	arguments arguments
}

func (n *call) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	function := r.Eval(n.function, s)
	args := n.arguments.evaluate(r, s)
	if name, ok := n.function.(eval.Name); ok && function.Missing() {
		return operation{r, args, name.Text.String(), function, n.arguments.engine}.global()
	}
	return invoke(r, function, args)
}

func invoke(r *eval.Run, function eval.Value, args eval.Args) eval.Value {
	if function.Call == nil || function.Tag == ModuleTag {
		return operation{Run: r, Args: args, name: "call", subject: function}.unknown()
	}
	return function.Call(r, args)
}

// global calls one of Jinja's own functions.
func (o operation) global() eval.Value {
	switch o.name {
	case "dict", "namespace":
		v := eval.NewMap(o.Span)
		o.update(v)
		return v
	case "range":
		if len(o.Positional) > 0 && !slices.ContainsFunc(o.Positional, func(v eval.Value) bool { return v.Kind != eval.Int }) {
			return o.Derive(o.numbers(), o.Positional...)
		}
	}
	return o.unknown()
}

func (o operation) numbers() eval.Value {
	start, stop, step := 0, o.count(0, "", 0), o.count(2, "", 1)
	if len(o.Positional) > 1 {
		start, stop = stop, o.count(1, "", 0)
	}
	var items []eval.Value
	for n := start; step > 0 && n < stop || step < 0 && n > stop; n += step {
		o.Spend(4)
		items = append(items, eval.NewInt(int64(n), o.Span))
	}
	return eval.NewList(items, o.Span)
}

// update sets the members that the arguments give, as Python's dict does.
func (o operation) update(target eval.Value) {
	first := o.arg(0, "")
	target.Map.Update(o.Run, first)
	for _, pair := range first.Items() {
		target.Map.Set(o.item(pair, 0), o.item(pair, 1))
	}
	target.Map.Update(o.Run, eval.Value{Kind: eval.Map, Map: o.Named})
}

func (o operation) item(list eval.Value, index int64) eval.Value {
	return o.Member(list, eval.NewInt(index, source.Span{}), o.Span)
}
