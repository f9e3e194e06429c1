package eval

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Same returns whether two values are equal, with no memory of inputs.
func (r *Run) Same(a, b Value) Truth {
	r.Spend(1 + min(a.Text.Len(), b.Text.Len())/bytesPerStep)
	switch {
	case a.Kind == Unknown || b.Kind == Unknown:
		return max(Maybe, truthOf(a.String() == b.String()))
	case a.IsNumber() && b.IsNumber():
		return truthOf(a.Float() == b.Float())
	case a.Kind != b.Kind:
		return No
	case a.Open() || b.Open():
		return Maybe
	case a.Kind == List || a.Kind == Map:
		return r.sameMembers(a, b)
	case a.Kind == Undefined || a.String() == b.String():
		return Yes
	case a.Known():
		return min(Maybe, truthOf(source.CouldEqual(b.String(), a.String())))
	case b.Known():
		return min(Maybe, truthOf(source.CouldEqual(a.String(), b.String())))
	}
	return Maybe
}

func (r *Run) sameMembers(a, b Value) Truth {
	defer r.Enter(a.Span())()
	if len(a.Items()) != len(b.Items()) || len(a.Map.Entries()) != len(b.Map.Entries()) {
		return No
	}
	same := Yes
	for i, item := range a.Items() {
		same = min(same, r.Same(item, b.Items()[i]))
	}
	for _, entry := range a.Map.Entries() {
		other, found := b.Map.Get(entry.Key.String())
		same = min(same, truthOf(found), r.Same(entry.Value, other))
	}
	return same
}

// Equal returns whether two values are equal.
func (r *Run) Equal(a, b Value, at source.Span) Value { return r.answer(r.equal(a, b), at) }

func (r *Run) equal(a, b Value) *formula {
	a, b = r.settle(a), r.settle(b)
	if a.from == nil && a.test == nil && a.Known() || a.Known() && !b.Known() {
		a, b = b, a
	}
	switch {
	case a.from != nil && a.from.counts != nil && b.IsNumber() && b.Float() == 0:
		return a.from.counts.not()
	case a.test != nil && b.Kind == Bool && (a.Kind == Bool || a.Kind == Unknown):
		if b.True() {
			return a.test
		}
		return a.test.not()
	}
	object := b.describe(0)
	if b.Kind == Null && b.Name() == "" {
		object = cmp.Or(r.Language.Null, object)
	}
	return r.ask(question{subject: a, truth: r.Same(a, b), yes: model.Equal, no: model.NotEqual, object: object,
		satisfy: func(want bool) (Value, bool) {
			if !want && b.Kind == Bool {
				return NewBool(!b.True(), a.Span()), true
			}
			return b, want && b.Known()
		}})
}

// Order compares two numbers or two strings. ok is false for anything else.
func Order(a, b Value) (order int, ok bool) {
	if a.IsNumber() && b.IsNumber() {
		return cmp.Compare(a.Float(), b.Float()), true
	}
	return strings.Compare(a.String(), b.String()), a.Kind == String && b.Kind == String && a.Known() && b.Known()
}

// Satisfies reports whether an order, as [cmp.Compare] gives it, makes one of < <= == != >= > true.
func Satisfies(order int, operator string) bool {
	switch {
	case order < 0:
		return operator[0] == '<' || operator == "!="
	case order > 0:
		return operator[0] == '>' || operator == "!="
	}
	return operator != "!=" && strings.HasSuffix(operator, "=")
}

// Compare applies one of < <= == != >= >.
func (r *Run) Compare(a Value, operator string, b Value, at source.Span) Value {
	switch operator {
	case "==":
		return r.Equal(a, b, at)
	case "!=":
		return r.answer(r.equal(a, b).not(), at)
	}
	if a.from != nil && a.from.counts != nil && b.Kind == Int {
		switch operator + b.String() {
		case ">0", ">=1":
			return r.answer(a.from.counts, at)
		case "<=0", "<1":
			return r.answer(a.from.counts.not(), at)
		}
	}
	order, ok := Order(a, b)
	return r.Ordered(a, operator, b, order, ok, at)
}

// Ordered is Compare for a language's own ordering, such as that of versions.
// ok says whether the order is known.
func (r *Run) Ordered(a Value, operator string, b Value, order int, ok bool, at source.Span) Value {
	// Opposite operators ask one question, so that they get opposite answers.
	opposite := map[string]string{"<": ">=", ">": "<=", "==": "!="}
	for asked, negated := range opposite {
		if operator != asked && operator != negated {
			continue
		}
		q := question{subject: a, truth: Maybe, yes: model.Relation(asked), no: model.Relation(negated), object: b.describe(0)}
		if ok {
			q.truth = truthOf(Satisfies(order, asked))
		}
		if operator == negated {
			return r.answer(r.ask(q).not(), at)
		}
		return r.answer(r.ask(q), at)
	}
	return r.Opaque(operator, at, a, b)
}

// Contains returns whether a list has an item, a map has a key, or a string has a part.
func (r *Run) Contains(container, item Value, at source.Span) Value {
	container, item = r.settle(container), r.settle(item)
	if container.Kind == Map && item.Known() {
		return r.Defined(r.Member(container, item, at), at)
	}
	if container.Kind == List && !container.Open() && item.from != nil {
		r.Spend(len(container.Items()))
		f := constant(false)
		for _, candidate := range container.Items() {
			same := r.equal(item, candidate.Bare())
			r.suggest(same, item, candidate.Span())
			f = combine(f, same, true)
		}
		return r.answer(f, at)
	}
	return r.answer(r.ask(question{subject: container, truth: r.has(container, item), yes: "contains", no: "does not contain", object: item.describe(0),
		satisfy: func(want bool) (Value, bool) {
			items := slices.DeleteFunc(slices.Clone(container.Items()), func(v Value) bool { return v.String() == item.String() })
			if want {
				items = append(items, item)
			}
			list := NewList(items, container.Span())
			if want && container.Kind == Unknown && container.like == List {
				list.List.Extend(r, container)
				return list, true
			}
			return list, container.Kind == List && container.Known()
		}}), at)
}

func (r *Run) has(container, item Value) Truth {
	found := No
	if !container.Known() || !item.Known() {
		found = Maybe
	}
	if container.Kind == String && item.Kind == String {
		r.Spend(container.Text.Len() / bytesPerStep)
		inside := func(literal string) bool { return strings.Contains(literal, item.String()) }
		return max(found, truthOf(slices.ContainsFunc(source.Literals(container.String()), inside)))
	}
	for _, candidate := range container.Items() {
		found = max(found, r.Same(candidate, item))
	}
	return found
}

// Length returns the number of items, members or characters.
func (r *Run) Length(v Value, at source.Span) Value {
	v = r.settle(v)
	length := NewInt(int64(len(v.Items())+len(v.Map.Entries())+utf8.RuneCountInString(v.String())), at)
	if !v.Known() || v.Kind < String {
		length = r.Opaque("length", at, v)
	}
	return r.SameSize(length, v)
}
