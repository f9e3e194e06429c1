package hcl

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Each is [eval.Run.Each] as "for" and for_each see a collection: a map in the order of its keys, and a set with
// each item as its own key. It reports whether there may be other turns than those that it made.
func Each(r *eval.Run, v eval.Value, body source.Span, visit func(key, item eval.Value)) (open bool) {
	if v.Kind == eval.Map {
		v.Map = mapOf(sorted(slices.Clone(v.Map.Entries())), v.Open(), body).Map
	}
	r.Each(v, body, func(key, item eval.Value) {
		open = open || isOpen(v) || key.Kind == eval.Unknown
		switch {
		case formOf(v) == setTag:
			key = item
		case v.Kind == eval.List && v.Open():
			key = r.Opaque("index", body, key, item).Like(eval.Int)
		}
		visit(key, item)
	})
	return open
}

func sorted(entries []eval.Entry) []eval.Entry {
	slices.SortStableFunc(entries, func(a, b eval.Entry) int { return byText(a.Key, b.Key) })
	return entries
}

func byText(a, b eval.Value) int { return strings.Compare(a.String(), b.String()) }

// loop is a "for" expression. It makes a list if it has no key.
type loop struct {
	keyName, itemName              string
	collection, key, value, filter eval.Node
	groups                         bool
	span, body, condition          source.Span
}

// turns calls visit for each item that passes the filter. ok is false if the subject is no collection.
func (n loop) turns(s *eval.Scope, visit func(inner *eval.Scope)) (subject eval.Value, open, ok bool) {
	e := evaluatorOf(s)
	if subject = e.Eval(n.collection, s); e.doomed() || subject.Kind != eval.List && subject.Kind != eval.Map && subject.Kind != eval.Unknown {
		return subject, false, false
	}
	open = Each(e.Run, subject, n.body.Or(n.span), func(key, item eval.Value) {
		inner := s.Child()
		inner.Set(n.keyName, key)
		inner.Set(n.itemName, item)
		if n.filter == nil {
			visit(inner)
			return
		}
		fork := eval.Fork{At: n.condition, Then: n.body, Likely: true}
		e.Branch(fork, e.condition(e.Eval(n.filter, inner), n.condition), func(holds bool) {
			if holds {
				visit(inner)
			}
		})
	})
	return subject, open, true
}

func (n loop) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	e := evaluatorOf(s)
	var entries []eval.Entry
	subject, open, ok := n.turns(s, func(inner *eval.Scope) {
		var key eval.Value
		if n.key != nil {
			key = e.key(r.Eval(n.key, inner), n.body)
		}
		entries = append(entries, eval.Entry{Key: key, Value: r.Eval(n.value, inner)})
	})
	v := openIf(r, eval.NewList(valuesOf(entries), n.span), open && n.key == nil)
	if ok && n.key != nil {
		v, ok = n.gather(r, entries, open)
	}
	switch {
	case !ok:
		return e.fail(n.span, subject)
	case n.filter == nil:
		return r.SameSize(v, subject)
	}
	return r.Derive(v, subject)
}

// gather makes the map. It reports false for a key that is given twice without grouping.
func (n loop) gather(r *eval.Run, entries []eval.Entry, open bool) (eval.Value, bool) {
	v := mapOf(nil, open, n.span)
	for _, entry := range entries {
		earlier, twice := v.Map.Get(entry.Key.String())
		switch {
		case n.groups && twice:
			earlier.List.Values = append(earlier.List.Values, entry.Value)
		case n.groups:
			v.Map.Set(entry.Key, openIf(r, eval.NewList([]eval.Value{entry.Value}, n.span), open))
		case twice && entry.Key.Known():
			return v, false
		default:
			v.Map.Set(entry.Key, entry.Value)
		}
	}
	return v, true
}

// repetition is the directive "for".
type repetition struct{ loop loop }

func (n repetition) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	var b source.Builder
	subject, _, ok := n.loop.turns(s, func(inner *eval.Scope) { r.Append(&b, r.Eval(n.loop.value, inner).Text) })
	if !ok {
		return evaluatorOf(s).fail(n.loop.span, subject)
	}
	return r.Derive(stringAt(b.Text(), n.loop.span), subject)
}
