package eval

import (
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Node is a statement or an expression. These are the nodes that the languages
// have in common; each adds its own, such as calls and loops. A parser keeps
// trees within [MaxDepth], and a node that calls or includes uses [Run.Enter].
type Node interface {
	Eval(r *Run, s *Scope) Value
}

// Scope holds variables.
type Scope struct {
	Parent *Scope
	// Resolve, if set, gives the names that neither this scope nor an inner one holds.
	Resolve func(r *Run, name string, at source.Span) (Value, bool)
	// Host is what a front end keeps for the nodes that are evaluated in this scope. See [HostOf].
	Host   any
	values map[string]Value
}

// HostOf returns the innermost host of a type. Trees are shared between runs,
// so this is how a node reaches what belongs to the current one.
func HostOf[T any](s *Scope) (host T) {
	for found := false; s != nil && !found; s = s.Parent {
		host, found = s.Host.(T)
	}
	return host
}

// Child returns a scope within s.
func (s *Scope) Child() *Scope { return &Scope{Parent: s} }

// Set defines a variable in this scope.
func (s *Scope) Set(name string, v Value) {
	if s.values == nil {
		s.values = make(map[string]Value)
	}
	s.values[name] = v
}

// Own returns a variable of this very scope.
func (s *Scope) Own(name string) (Value, bool) {
	v, ok := s.values[name]
	return v, ok
}

// Variables returns the variables of this very scope as a map.
func (s *Scope) Variables(at source.Span) Value {
	v := NewMap(at)
	for _, name := range slices.Sorted(maps.Keys(s.values)) {
		v.Map.Set(Plain(name), s.values[name])
	}
	return v
}

// Lookup returns a variable, or undefined.
func (r *Run) Lookup(s *Scope, name string, at source.Span) Value {
	for ; s != nil; s = s.Parent {
		v, ok := s.values[name]
		if !ok && s.Resolve != nil {
			v, ok = s.Resolve(r, name, at)
		}
		if ok {
			if v.pinned {
				r.pins++
			}
			return v
		}
	}
	return NewUndefined(name, at)
}

// Literal is a constant scalar.
type Literal struct{ Value Value }

// Eval implements [Node].
func (n Literal) Eval(*Run, *Scope) Value { return n.Value }

// Name reads a variable.
type Name struct{ Text source.Text }

// Eval implements [Node].
func (n Name) Eval(r *Run, s *Scope) Value { return r.Lookup(s, n.Text.String(), n.Text.Span()) }

// Unsupported is syntax that is parsed but not understood.
type Unsupported struct{ Text source.Text }

// Eval implements [Node].
func (n Unsupported) Eval(r *Run, _ *Scope) Value {
	return r.Unknown(shorten(n.Text.String()), n.Text.Span())
}

// Verbatim writes a template's own text.
type Verbatim struct{ Text source.Text }

// Eval implements [Node].
func (n Verbatim) Eval(r *Run, _ *Scope) Value {
	r.Write(n.Text)
	return Value{}
}

// Print writes a value.
type Print struct {
	Value Node
	Span  source.Span
}

// Eval implements [Node].
func (n Print) Eval(r *Run, s *Scope) Value {
	text := r.Format(r.Eval(n.Value, s))
	if text.Span().IsZero() {
		text = source.Mapped(text.String(), n.Span)
	}
	r.Write(text)
	return Value{}
}

// Block evaluates nodes in order, and has the value of the last.
type Block []Node

// Eval implements [Node].
func (n Block) Eval(r *Run, s *Scope) (last Value) {
	for _, node := range n {
		if last = r.Eval(node, s); r.Jump != NoJump {
			break
		}
	}
	return last
}

// If is a conditional statement or expression. Either arm may be nil. A chain
// of elif, a case and a selector are Ifs nested in Else.
type If struct {
	Fork       Fork
	Condition  Node
	Then, Else Node
}

// Eval implements [Node].
func (n *If) Eval(r *Run, s *Scope) (v Value) {
	r.Branch(n.Fork, r.Eval(n.Condition, s), func(holds bool) {
		if holds {
			v = r.Eval(n.Then, s)
		} else {
			v = r.Eval(n.Else, s)
		}
	})
	return v
}

// Not negates a condition.
type Not struct {
	Operand Node
	Span    source.Span
}

// Eval implements [Node].
func (n Not) Eval(r *Run, s *Scope) Value { return r.Not(r.Eval(n.Operand, s), n.Span) }

// Logic is "and" or, if Either, "or". It has the value of the operand that decides.
type Logic struct {
	Left, Right Node
	Either      bool
	Span        source.Span
}

// Eval implements [Node].
func (n Logic) Eval(r *Run, s *Scope) Value {
	return r.connect(r.Eval(n.Left, s), func() Value { return r.Eval(n.Right, s) }, n.Either, n.Span)
}

// Interpolation joins values as text.
type Interpolation []Node

// Eval implements [Node].
func (n Interpolation) Eval(r *Run, s *Scope) Value {
	parts := r.EvalAll(n, s)
	return r.Derive(NewString(r.Join(parts, source.Text{})), parts...)
}

// EvalAll evaluates nodes in order.
func (r *Run) EvalAll(nodes []Node, s *Scope) []Value {
	values := make([]Value, len(nodes))
	for i, node := range nodes {
		values[i] = r.Eval(node, s)
	}
	return values
}

// ListOf builds a list.
type ListOf struct {
	Items []Node
	Span  source.Span
}

// Eval implements [Node].
func (n ListOf) Eval(r *Run, s *Scope) Value { return NewList(r.EvalAll(n.Items, s), n.Span) }

// MapOf builds a map.
type MapOf struct {
	Keys, Values []Node
	Span         source.Span
}

// Eval implements [Node].
func (n MapOf) Eval(r *Run, s *Scope) Value {
	v := NewMap(n.Span)
	for i, key := range n.Keys {
		v.Map.Set(r.Eval(key, s), r.Eval(n.Values[i], s))
	}
	return v
}

// Goto starts a jump, and has the value that the jump carries.
type Goto struct {
	Jump  Jump
	Value Node
}

// Eval implements [Node].
func (n Goto) Eval(r *Run, s *Scope) Value {
	v := r.Eval(n.Value, s)
	r.Jump = n.Jump
	return v
}
