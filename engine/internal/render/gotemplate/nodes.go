package gotemplate

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// variables are those that a pipeline declares or, if they exist, assigns.
type variables struct {
	names []string
	exist bool
}

// set gives the last variable the last value, and so on.
func (v variables) set(s *eval.Scope, values ...eval.Value) {
	for i, name := range v.names {
		home := s
		for v.exist && home.Parent != nil {
			if _, found := home.Own(name); found {
				break
			}
			home = home.Parent
		}
		home.Set(name, values[max(0, len(values)-len(v.names)+i)])
	}
}

type assignment struct {
	variables
	value eval.Node
}

func (n assignment) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	v := r.Eval(n.value, s)
	n.set(s, v)
	return v
}

// conditional is an if or a with.
type conditional struct {
	fork                       eval.Fork
	condition, then, otherwise eval.Node
	setsDot                    bool
}

func (n *conditional) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	s = s.Child()
	v := r.Eval(n.condition, s)
	condition := v
	if slices.ContainsFunc(v.Map.Entries(), func(entry eval.Entry) bool { return entry.Value.Kind == eval.Map }) {
		// Nobody takes a whole section out of the values.
		condition = v.Bare()
	}
	r.Branch(n.fork, condition, func(holds bool) {
		if !holds {
			r.Eval(n.otherwise, s)
			return
		}
		if n.setsDot {
			s.Set(".", v)
		}
		r.Eval(n.then, s)
	})
	return eval.Value{}
}

// loop is a range.
type loop struct {
	variables
	over, body, otherwise eval.Node
	at, stretch           source.Span
}

func (n *loop) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	defer r.Enter(n.at)()
	over, empty := r.Eval(n.over, s), true
	if over.Kind == eval.Int {
		over = sequence(r, 0, over.Int(), 1, n.at)
	}
	r.Each(sorted(r, over), n.stretch.Or(n.at), func(key, item eval.Value) {
		turn := s.Child()
		turn.Set(".", item)
		n.set(turn, key, item)
		empty = false
		r.Eval(n.body, turn)
	})
	if empty {
		inner := s.Child()
		n.set(inner, over)
		r.Eval(n.otherwise, inner)
	}
	return eval.Value{}
}

// sorted returns a map with its keys in the order in which Go visits and prints them, and any other value as it is.
func sorted(r *eval.Run, v eval.Value) eval.Value {
	if v.Kind != eval.Map {
		return v
	}
	entries := slices.Clone(v.Map.Entries())
	r.Spend(len(entries))
	slices.SortFunc(entries, func(a, b eval.Entry) int { return strings.Compare(a.Key.String(), b.Key.String()) })
	v.Map = &eval.Members{Open: v.Map.Open}
	for _, entry := range entries {
		v.Map.Set(entry.Key, entry.Value)
	}
	return v
}

// field is a member of a map, or a method.
type field struct {
	of   eval.Node
	key  eval.Value
	args []eval.Node
	at   source.Span
}

func (n *field) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	c := Call{Run: r, Name: n.key.String(), Span: n.at, frame: eval.HostOf[*frame](s)}
	receiver := r.Eval(n.of, s)
	if receiver.Tag != 0 || len(n.args) > 0 {
		c.Args = append([]eval.Value{receiver}, r.EvalAll(n.args, s)...)
		if receiver.Tag != 0 && c.frame.Method != nil {
			if v, found := c.frame.Method(c); found {
				return v
			}
		}
	}
	if len(n.args) > 0 {
		return c.Unknown()
	}
	if _, found := receiver.Map.Get(c.Name); !found && c.Name == "AsMap" {
		return receiver
	}
	return c.member(receiver, n.key)
}

// call is a call of a function.
type call struct {
	name string
	args []eval.Node
	// piped says that the last argument comes through a pipe, and so is evaluated first.
	piped bool
	at    source.Span
}

func (n *call) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	c := Call{Run: r, Name: n.name, Args: make([]eval.Value, len(n.args)), Span: n.at, frame: eval.HostOf[*frame](s)}
	args := n.args
	if last := len(args) - 1; n.piped {
		c.Args[last], args = r.Eval(args[last], s), args[:last]
	}
	for i, arg := range args {
		c.Args[i] = r.Eval(arg, s)
	}
	defer r.Enter(n.at)()
	return c.Apply(n.name, c.Args...)
}
