package hcl

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// reference starts with a name of the module's. There is a key for each later step, be it a name or an index.
type reference struct {
	names []string
	keys  []eval.Node
	span  source.Span
}

func (n reference) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	e := evaluatorOf(s)
	v, used := e.host.Resolve(r, n.names, n.span)
	return e.follow(e.defined(v, n.span), r.EvalAll(n.keys[used-1:], s), n.span)
}

// access is subject.name or subject[key], any number of times.
type access struct {
	subject eval.Node
	keys    []eval.Node
	span    source.Span
}

func (n access) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	subject := r.Eval(n.subject, s)
	return evaluatorOf(s).follow(subject, r.EvalAll(n.keys, s), n.span)
}

func (e *evaluator) follow(v eval.Value, keys []eval.Value, at source.Span) eval.Value {
	for _, key := range keys {
		v = e.defined(e.member(v, key, at), at)
	}
	return v
}

// member returns an item or a member, which is undefined if the container lacks it.
func (e *evaluator) member(container, key eval.Value, at source.Span) eval.Value {
	ok := true
	switch container.Kind {
	case eval.List:
		key, ok = asNumber(key)
		ok = ok && container.Tag != setTag && key.Kind != eval.Float && key.Int() >= 0
	case eval.Map:
		key, ok = asString(key)
	}
	if !ok {
		return e.fail(at, key)
	}
	if container.Kind == eval.Map && key.Kind == eval.Unknown {
		key = e.choose(container, key)
	}
	return e.Derive(e.Member(container, key, at), key)
}

// maxChoices bounds the members of a table that an unknown key is tried on.
const maxChoices = 12

// choose gives a variant to each member of a small table that an unknown input selects from, as with one for each workspace.
func (e *evaluator) choose(table, key eval.Value) eval.Value {
	if key.Name() == "" || len(table.Map.Entries()) > maxChoices {
		return key
	}
	for _, entry := range table.Map.Entries() {
		at := entry.Key.Span()
		if !entry.Key.Known() || at.IsZero() || isBlank(entry.Value) {
			continue
		}
		if e.Decide(eval.Fork{At: at, Then: entry.Value.Span()}, e.Equal(key, entry.Key.Bare(), at)) {
			return entry.Key
		}
	}
	return key
}

// splat is subject[*].each.
type splat struct {
	subject, each eval.Node
	span          source.Span
}

func (n splat) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	subject := r.Eval(n.subject, s)
	items := []eval.Value{subject}
	switch subject.Kind {
	case eval.Null:
		items = nil
	case eval.List, eval.Unknown:
		items = itemsOf(r, subject)
	}
	for i, item := range items {
		inner := s.Child()
		inner.Set(splatItem, item)
		items[i] = r.Eval(n.each, inner)
	}
	list := eval.NewList(items, n.span)
	if subject.Kind == eval.List && subject.Tag != structuralTag {
		list.Tag = collectionTag
	}
	if subject.Kind == eval.Unknown || subject.Kind == eval.List {
		return r.SameSize(openIf(r, list, isOpen(subject)), subject)
	}
	return r.Derive(list, subject)
}

// object is { key = value }.
type object struct {
	keys, values []eval.Node
	span         source.Span
}

func (n object) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	v := eval.NewMap(n.span)
	for i, node := range n.keys {
		v.Map.Set(evaluatorOf(s).key(r.Eval(node, s), n.span), r.Eval(n.values[i], s))
	}
	return v
}

func (e *evaluator) key(v eval.Value, at source.Span) eval.Value {
	if key, ok := asString(v); ok {
		return key
	}
	return e.fail(v.Span().Or(at), v)
}

// conditional is "a ? b : c", or the directive "if".
type conditional struct {
	fork                  eval.Fork
	condition, then, also eval.Node
}

func (n conditional) Eval(r *eval.Run, s *eval.Scope) (v eval.Value) {
	e := evaluatorOf(s)
	other := n.then
	r.Branch(n.fork, e.condition(r.Eval(n.condition, s), n.fork.At), func(holds bool) {
		taken := n.also
		if holds {
			taken, other = n.then, n.also
		}
		v = r.Eval(taken, s)
	})
	if v.Kind == eval.Null || v.Kind == eval.Unknown || v.Kind == eval.String {
		return v
	}
	// Both arms get one type, which may turn numbers and Booleans into strings.
	if both, ok := unified(r, []eval.Value{v, e.shape(other, s)}); ok {
		return both[0]
	}
	return v
}

// shape returns a value of the type that an expression has, without taking any of its branches.
func (e *evaluator) shape(node eval.Node, s *eval.Scope) eval.Value {
	e.Spend(1)
	unknown := eval.Value{Kind: eval.Unknown, Text: source.Hole("other", source.Span{})}
	switch n := node.(type) {
	case eval.Literal, eval.Name, reference:
		v, _ := e.attempt(node, s)
		return v
	case access:
		if _, ok := n.subject.(eval.Name); ok {
			v, _ := e.attempt(node, s)
			return v
		}
	case interpolation:
		return unknown.Like(eval.String)
	case invocation:
		kind := functions()[n.name].result
		if kind != eval.List && kind != eval.Map {
			return unknown.Like(kind)
		}
		// The functions that give collections take no branches.
		n.args = slices.Clone(n.args)
		for i, arg := range n.args {
			n.args[i] = eval.Literal{Value: e.shape(arg, s)}
		}
		v, _ := e.attempt(n, s)
		return v
	case conditional:
		if both, ok := unified(e.Run, []eval.Value{e.shape(n.then, s), e.shape(n.also, s)}); ok {
			if both[0].Kind == eval.Null || both[0].Type() == eval.Unknown {
				return both[1]
			}
			return both[0]
		}
	case eval.ListOf:
		list := eval.NewList(nil, n.Span)
		for _, item := range n.Items {
			list.List.Values = append(list.List.Values, e.shape(item, s))
		}
		return list
	case object:
		v := eval.NewMap(n.span)
		for i, key := range n.keys {
			v.Map.Set(e.shape(key, s), e.shape(n.values[i], s))
		}
		return v
	}
	return unknown
}

// interpolation is a template of several parts.
type interpolation struct {
	parts []eval.Node
	spans []source.Span
	span  source.Span
}

func (n interpolation) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	var b source.Builder
	parts := r.EvalAll(n.parts, s)
	for i, part := range parts {
		r.Append(&b, evaluatorOf(s).print(part, n.spans[i]))
	}
	return r.Derive(stringAt(b.Text(), n.span), parts...)
}

// print returns the text of a string, a number or a Boolean.
func (e *evaluator) print(v eval.Value, at source.Span) source.Text {
	if _, ok := asString(v); !ok {
		return e.fail(at, v).Text
	}
	return stringAt(e.Format(v), at).Text
}

// stringAt returns a string, and gives it a place if it has none.
func stringAt(text source.Text, at source.Span) eval.Value {
	if text.Span().IsZero() {
		text = source.Mapped(text.String(), at)
	}
	return eval.NewString(text)
}
