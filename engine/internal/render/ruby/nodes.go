package ruby

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// local reads a variable. It is nil if its assignment did not run.
type local struct {
	name string
	at   source.Span
}

func (n local) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	return Used(r.Lookup(s, n.name, n.at), n.at)
}

// Used returns the value of a variable that is read at a place. A nil or unknown value is not written anywhere else, so
// it is mapped to that place, and findings about it point there.
func Used(v eval.Value, at source.Span) eval.Value {
	switch v.Kind {
	case eval.Undefined:
		return eval.NewNull(at)
	case eval.Unknown, eval.Null:
		v.Text = source.Mapped(v.String(), at.Or(v.Span()))
	default:
		if v.Span().IsZero() {
			v.Text = source.Mapped(v.String(), at)
		}
	}
	return v
}

// assign sets a variable where it is defined, or else in s. Instance variables
// and methods belong to the outermost scope.
func assign(s *eval.Scope, name string, v eval.Value) {
	for outer := s; outer != nil; outer = outer.Parent {
		if _, found := outer.Own(name); found || outer.Parent == nil && strings.HasPrefix(name, "@") {
			s = outer
			break
		}
	}
	s.Set(name, v)
}

func outermost(s *eval.Scope) *eval.Scope {
	for s.Parent != nil {
		s = s.Parent
	}
	return s
}

type assignment struct{ target, value eval.Node }

func (n assignment) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	v := r.Eval(n.value, s)
	store(r, s, n.target, v)
	return v
}

// store assigns to a variable or to a member.
func store(r *eval.Run, s *eval.Scope, target eval.Node, v eval.Value) {
	switch target := target.(type) {
	case local:
		assign(s, target.name, v)
	case *send:
		if target.name == "[]" && len(target.args) == 1 {
			Call{Run: r, Name: "[]=", Self: assignmentContainer(r, s, target.receiver), Args: []eval.Value{r.Eval(target.args[0], s), v}, At: target.at}.Send()
		}
	}
}

// assignmentContainer evaluates the a[b] of a[b][c] = v, and creates missing hashes on the way. Plain Ruby would raise
// on a missing one, so the code must be using a hash that creates them itself, as Chef's attributes do.
func assignmentContainer(r *eval.Run, s *eval.Scope, node eval.Node) eval.Value {
	index, ok := node.(*send)
	if !ok || index.name != "[]" || len(index.args) != 1 {
		return r.Eval(node, s)
	}
	defer r.Enter(index.at)()
	outer, key := assignmentContainer(r, s, index.receiver), r.Eval(index.args[0], s)
	if _, found := outer.Map.Get(key.String()); outer.Kind == eval.Map && !found {
		made := eval.NewMap(index.at)
		made.Map.Open = outer.Open()
		outer.Map.Set(key, made)
	}
	return Call{Run: r, At: index.at}.On(outer, "[]", key)
}

type unpack struct {
	names []Parameter
	value eval.Node
}

func (n unpack) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	v := r.Eval(n.value, s)
	Bind(r, s, n.names, []eval.Value{v}, func(name string, v eval.Value) { assign(s, name, v) })
	return v
}

type words struct{ text source.Text }

func (n words) Eval(r *eval.Run, _ *eval.Scope) eval.Value { return r.Split(n.text, "") }

// Splat stands for the items of a list, among arguments or other items.
type Splat struct{ List eval.Node }

// Eval implements [eval.Node].
func (n Splat) Eval(r *eval.Run, s *eval.Scope) eval.Value { return r.Eval(n.List, s) }

// ListOf builds a list of items and splats.
type ListOf struct {
	Items []eval.Node
	Span  source.Span
}

// Eval implements [eval.Node].
func (n ListOf) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	list := eval.NewList(nil, n.Span)
	for _, item := range n.Items {
		v := r.Eval(item, s)
		if _, splat := item.(Splat); splat {
			list.List.Extend(r, AsList(v))
		} else {
			list.List.Values = append(list.List.Values, v)
		}
	}
	return list
}

// Pattern is a regular expression literal.
type Pattern struct {
	Source eval.Node
	flags  string
}

// Eval implements [eval.Node].
func (n Pattern) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	text := r.Eval(n.Source, s).Text
	if n.flags != "" {
		// Ruby's m is Go's s. Go refuses the flags that it lacks.
		text = r.Concat(source.Plain("(?"+strings.ReplaceAll(n.flags, "m", "s")+")"), text)
	}
	return Regexp(text)
}

// Case chooses an arm by the [When] that its subject matches.
type Case struct {
	// Subject is nil if the arms have plain conditions.
	Subject, Arms eval.Node
	// Equal, if set, replaces Ruby's ==.
	Equal func(r *eval.Run, a, b eval.Value, at source.Span) eval.Value
}

// subject is the variable that holds the subject of the innermost case.
const subject = "case subject"

// Eval implements [eval.Node].
func (n *Case) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	outer, _ := s.Own(subject)
	defer s.Set(subject, outer)
	s.Set(subject, r.Eval(n.Subject, s))
	return r.Eval(n.Arms, s)
}

// When is the condition of an arm of a [Case].
type When struct {
	Case     *Case
	Patterns []eval.Node
	At       source.Span
}

// Eval implements [eval.Node].
func (n When) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	v, _ := s.Own(subject)
	matched := eval.NewBool(false, n.At)
	for _, pattern := range (ListOf{Items: n.Patterns}).Eval(r, s).Items() {
		matched = r.Either(matched, func() eval.Value {
			switch {
			case n.Case.Subject == nil:
				return pattern
			case n.Case.Equal != nil && pattern.Tag == 0:
				return n.Case.Equal(r, v, pattern, n.At)
			}
			return Matches(r, v, pattern, n.At)
		}, n.At)
	}
	return matched
}

type forLoop struct {
	names      []Parameter
	over, body eval.Node
	bodySpan   source.Span
}

func (n forLoop) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	block := &Block{Span: n.bodySpan, run: func(args []eval.Value) eval.Value {
		Bind(r, s, n.names, args, func(name string, v eval.Value) { assign(s, name, v) })
		return r.Eval(n.body, s)
	}}
	return Call{Run: r, Name: "each", Self: r.Eval(n.over, s), Block: block, At: n.bodySpan}.Send()
}

// whileLoop runs at most once if its condition is not known.
type whileLoop struct {
	condition, body eval.Node
	until           bool
	fork            eval.Fork
}

func (n whileLoop) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	for again := true; again; {
		condition := r.Eval(n.condition, s)
		if n.until {
			condition = r.Not(condition, n.fork.At)
		}
		again = r.Truth(condition) == eval.Yes && condition.Kind != eval.Unknown
		r.Branch(n.fork, condition, func(holds bool) {
			if holds {
				r.Eval(n.body, s)
			}
		})
		again = again && r.Jump < eval.Break
		if r.Jump != eval.Return {
			r.Jump = eval.NoJump
		}
	}
	return eval.Value{}
}
