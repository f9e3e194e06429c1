package hcl

import (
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
		if e.doomed() {
			return shapeless()
		}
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
		ok = ok && formOf(container) != setTag && key.Kind != eval.Float && key.Int() >= 0
	case eval.Map:
		key, ok = asString(key)
	}
	if !ok {
		return e.fail(at, key)
	}
	if container.Kind == eval.Map {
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
		// A key that is known is left alone, but for noting which variant this is.
		if e.Decide(eval.Fork{At: at, Then: entry.Value.Span()}, e.Equal(key.Bare(), entry.Key.Bare(), at)) && key.Kind == eval.Unknown {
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
	if subject.Kind == eval.List && formOf(subject) != structuralTag {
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
	condition, other := e.condition(r.Eval(n.condition, s), n.fork.At), n.then
	if e.doomed() {
		return shapeless()
	}
	r.Branch(n.fork, condition, func(holds bool) {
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
