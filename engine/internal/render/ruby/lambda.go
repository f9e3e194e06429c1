package ruby

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Parameter is a parameter of a block or method.
type Parameter struct {
	Name    string
	Default eval.Node
	// Rest says that it takes the remaining arguments.
	Rest bool
	// parts take the items of the argument, as in |(key, value), index|.
	parts []Parameter
}

// Lambda is the syntax of a block or method.
type Lambda struct {
	Parameters []Parameter
	Body       eval.Node
	Span       source.Span
}

// Block is a lambda with the scope that it is written in.
type Block struct {
	Span source.Span
	// Indexed says that it takes an item's index before the item, as Puppet's do.
	Indexed bool
	run     func(args []eval.Value) eval.Value
}

// Close returns the lambda as a block, or nil if there is no lambda.
func (l *Lambda) Close(r *eval.Run, s *eval.Scope) *Block {
	if l == nil {
		return nil
	}
	return &Block{Span: l.Span, run: func(args []eval.Value) eval.Value {
		defer r.Enter(l.Span)()
		inner := s.Child()
		Bind(r, inner, l.Parameters, args, inner.Set)
		v := r.Eval(l.Body, inner)
		if r.Jump == eval.Continue {
			r.Jump = eval.NoJump
		}
		return v
	}}
}

// Yield runs the block.
func (b *Block) Yield(args ...eval.Value) eval.Value { return b.run(args) }

// value returns the block as a function, or nil.
func (b *Block) value() eval.Value {
	if b == nil {
		return eval.Value{}
	}
	v := eval.NewFunction(func(_ *eval.Run, args eval.Args) eval.Value { return b.run(args.Positional) })
	v.Text = source.Mapped("", b.Span)
	return v
}

// Invoke runs the lambda as a method, in a scope within s.
func (l *Lambda) Invoke(r *eval.Run, s *eval.Scope, args []eval.Value) eval.Value {
	defer r.Enter(l.Span)()
	inner := s.Child()
	bindEach(r, inner, l.Parameters, args, inner.Set)
	v := r.Eval(l.Body, inner)
	r.Jump = eval.NoJump
	return v
}

// Bind gives parameters their arguments. If there are several parameters and one argument, the argument is
// destructured.
func Bind(r *eval.Run, s *eval.Scope, parameters []Parameter, args []eval.Value, set func(string, eval.Value)) {
	if len(parameters) > 1 && len(args) == 1 {
		switch whole := args[0]; {
		case whole.Kind == eval.List && !whole.Open():
			args = whole.Items()
		case whole.Kind == eval.Unknown || whole.Open():
			args = make([]eval.Value, len(parameters))
			for i := range args {
				args[i] = r.Member(whole, eval.NewInt(int64(i), source.Span{}), whole.Span())
			}
		}
	}
	bindEach(r, s, parameters, args, set)
}

func bindEach(r *eval.Run, s *eval.Scope, parameters []Parameter, args []eval.Value, set func(string, eval.Value)) {
	r.Spend(len(parameters))
	for i, parameter := range parameters {
		switch {
		case parameter.Rest:
			set(parameter.Name, r.Copy(eval.NewList(args[min(i, len(args)):], source.Span{})))
		case i >= len(args):
			set(parameter.Name, r.Eval(parameter.Default, s))
		case parameter.parts != nil:
			Bind(r, s, parameter.parts, args[i:i+1], set)
		default:
			set(parameter.Name, args[i])
		}
	}
}

type definition struct {
	name   string
	method *Lambda
}

func (n definition) Eval(_ *eval.Run, s *eval.Scope) eval.Value {
	home := outermost(s)
	home.Set(methodKey(n.name), eval.NewFunction(func(r *eval.Run, args eval.Args) eval.Value {
		return n.method.Invoke(r, home, args.Positional)
	}))
	return eval.Value{}
}

func methodKey(name string) string { return "def " + name }

// send calls a method. It has no receiver if it calls one of the template's own.
type send struct {
	receiver eval.Node
	name     string
	args     []eval.Node
	pairs    *eval.MapOf
	block    *Lambda
	// safe is the operator &., which passes nil on.
	safe bool
	at   source.Span
}

func (n *send) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	c := Call{Run: r, Name: n.name, Self: r.Eval(n.receiver, s), Block: n.block.Close(r, s), At: n.at}
	if n.safe && c.Self.Kind == eval.Null {
		return c.Self
	}
	c.Args = ListOf{Items: n.args}.Eval(r, s).Items()
	if n.receiver == nil {
		return c.function(s)
	}
	v := c.Send()
	// Strings are immutable here, so a mutating method assigns its result back to the receiver. Other references to the
	// string do not see the change.
	if c.Self.Kind != eval.List && c.Self.Kind != eval.Map && c.Self.Kind != eval.Int && changes(n.name) {
		store(r, s, n.receiver, v)
	}
	return v
}

// Helpers answers the calls of the methods that a tool gives its templates. It is the host of their scope.
type Helpers func(Call) (eval.Value, bool)

// function calls a method without a receiver.
func (c Call) function(s *eval.Scope) eval.Value {
	if method, ok := outermost(s).Own(methodKey(c.Name)); ok {
		return method.Call(c.Run, eval.Args{Span: c.At, Positional: c.Args})
	}
	if helpers := eval.HostOf[Helpers](s); helpers != nil {
		if v, ok := helpers(c); ok {
			return v
		}
	}
	switch c.Name {
	case "raise", "fail":
		c.Enter(c.At)
		c.Refuse()
	case "Array":
		return c.Derive(AsList(c.Arg(0)), c.Arg(0))
	case "format", "sprintf":
		return c.Shift("%").With(eval.NewList(c.Args[min(1, len(c.Args)):], c.At)).Send()
	case "Integer":
		return c.Shift("to_i").Send()
	case "String":
		return c.Shift("to_s").Send()
	}
	if len(c.Args) == 0 && c.Block == nil {
		if v := c.Lookup(s, c.Name, c.At); v.Kind != eval.Undefined {
			return Used(v, c.At)
		}
	}
	return c.Foreign(c.Args...)
}
