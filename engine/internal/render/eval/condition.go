package eval

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// question is something that a template asks about a value.
type question struct {
	subject Value
	truth   Truth
	// yes and no state each answer, with the object if there is one. A language's own test has only a yes.
	yes, no model.Relation
	object  string
	// satisfy returns a value of the subject that gives the wanted answer, if it knows one.
	satisfy func(want bool) (Value, bool)
}

func (r *Run) ask(q question) *formula {
	if q.subject.from == nil && q.truth != Maybe {
		return &formula{truth: q.truth}
	}
	return q.formula()
}

// formula is apart from ask, as it moves the question to the heap.
func (q question) formula() *formula {
	from := q.subject.from
	f := &formula{truth: q.truth, guessed: from != nil && from.guessed}
	if q.truth == Maybe {
		f.question = q.atom(q.subject.describe(0), true).String()
	}
	f.assume = func(want bool) []binding {
		if q.truth != Maybe && from.computed {
			// Once the input is unknown, so is the subject, and the question can be answered at will.
			return []binding{{key: from.key, value: something(), atom: model.Atom{Subject: from.key, Relation: model.Changed}, vague: true}}
		}
		return q.assume(want)
	}
	return f
}

func (q question) atom(name string, answer bool) model.Atom {
	switch {
	case answer:
		return model.Atom{Subject: name, Relation: q.yes, Object: q.object}
	case q.no == "":
		return model.Atom{Subject: name, Relation: "fails the test", Object: `"` + string(q.yes) + `"`}
	}
	return model.Atom{Subject: name, Relation: q.no, Object: q.object}
}

func (q question) assume(want bool) []binding {
	name := q.subject.describe(0)
	answer := binding{key: q.atom(name, true).String(), about: name, value: NewBool(want, source.Span{}), atom: q.atom(name, want)}
	if q.subject.Name() == "" {
		return []binding{answer}
	}
	subject := binding{key: name, value: something()}
	if q.satisfy != nil {
		if v, ok := q.satisfy(want); ok {
			subject.value, subject.atom, answer.atom = v, answer.atom, model.Atom{}
			return []binding{subject, answer}
		}
	}
	if q.subject.Kind == Unknown {
		return []binding{answer}
	}
	return []binding{subject, answer}
}

func something() Value { return Value{Kind: Unknown, present: true} }

// Ask returns the answer to a question of a language's own, such as whether a
// value matches a pattern. predicate follows the subject's name in conditions:
// "matches 'a.*'".
func (r *Run) Ask(subject Value, predicate string, truth Truth, at source.Span) Value {
	return r.answer(r.ask(question{subject: subject, truth: truth, yes: model.Relation(predicate)}), at)
}

// Answer is Ask for a question that can be answered if the subject is known.
func (r *Run) Answer(subject Value, predicate string, at source.Span, answer func() bool) Value {
	if subject.Missing() || !subject.Text.Known() {
		return r.Ask(subject, predicate, Maybe, at)
	}
	return r.Ask(subject, predicate, truthOf(answer()), at)
}

// Truth returns whether a value counts as true, without deciding anything.
func (r *Run) Truth(v Value) Truth { return r.holds(r.truthy(v)) }

// Doubtful reports whether it is unknown, or only guessed, that a value counts as true or false.
func (r *Run) Doubtful(v Value) bool {
	f := r.truthy(v)
	return f.truth == Maybe || f.guessed
}

// Bool returns whether a value counts as true.
func (r *Run) Bool(v Value, at source.Span) Value { return r.answer(r.truthy(v), at) }

// Not returns whether a value counts as false.
func (r *Run) Not(v Value, at source.Span) Value { return r.answer(r.truthy(v).not(), at) }

// Switch returns the Boolean that a known value is read as, such as true for "yes".
func (r *Run) Switch(v Value, on bool, at source.Span) Value {
	if v.test != nil {
		return r.Bool(v, at)
	}
	return r.answer(r.ask(toggle(v, on)), v.Span().Or(at))
}

func toggle(v Value, on bool) question {
	return question{subject: v, truth: truthOf(on), yes: "is true", no: "is false",
		satisfy: func(want bool) (Value, bool) { return NewBool(want, v.Span()), true }}
}

func (r *Run) truthy(v Value) *formula {
	// A collection may have changed since its test was noted.
	if v.test != nil && (v.Kind < List || r.Truth(v.Bare()) == r.holds(v.test)) {
		return v.test
	}
	v = r.settle(v)
	switch {
	case v.Kind == Bool:
		return r.ask(toggle(v, v.True()))
	case r.Language.EmptyIsFalse:
		return r.filled(v)
	case v.Kind == Unknown && v.like > Bool:
		return constant(true)
	case v.Type() == Bool:
		q := toggle(v, false)
		q.truth = Maybe
		return r.ask(q)
	}
	q := question{subject: v, truth: truthOf(v.Kind != Null && v.Kind != Undefined), yes: "is set", no: "is not set"}
	if v.Kind == Unknown {
		q.truth = Maybe
	}
	q.satisfy = func(want bool) (Value, bool) {
		if want {
			return v.example()
		}
		return Value{}, v.Kind != Unknown
	}
	return r.ask(q)
}

func (v Value) example() (Value, bool) {
	if v.from == nil || v.from.example == nil {
		return Value{}, false
	}
	return *v.from.example, true
}

// Filled returns whether a value is other than null, zero or empty.
func (r *Run) Filled(v Value, at source.Span) Value { return r.answer(r.filled(r.settle(v)), at) }

func (r *Run) filled(v Value) *formula {
	q := question{subject: v, yes: "is set", no: "is not set"}
	if !r.Language.EmptyIsFalse {
		q.yes, q.no = "is not empty", "is empty"
	}
	empty := Value{}
	switch v.Kind {
	case Unknown:
		q.truth = Maybe
	case Int, Float:
		q.truth, empty = truthOf(v.Float() != 0), NewInt(0, v.Span())
	case String:
		q.truth, empty = truthOf(v.String() != ""), NewString(v.Text.Slice(0, 0))
		if !v.Known() && !slices.ContainsFunc(source.Literals(v.String()), func(s string) bool { return s != "" }) {
			q.truth = Maybe
		}
	case List:
		q.truth, empty = truthOf(len(v.Items()) > 0), NewList(nil, v.Span())
		if v.Open() && !slices.ContainsFunc(v.Items(), func(item Value) bool { return item.Kind != Unknown }) {
			q.truth = Maybe
		}
	case Map:
		q.truth, empty = truthOf(len(v.Map.entries) > 0), NewMap(v.Span())
		if v.Open() && q.truth == No {
			q.truth = Maybe
		}
	case Bool, Function:
		q.truth = truthOf(v.Kind == Function || v.True())
	}
	if v.from != nil && v.from.counts != nil && (q.truth == Maybe || q.truth == r.holds(v.from.counts)) {
		return v.from.counts
	}
	q.satisfy = func(want bool) (Value, bool) {
		if want {
			return v.example()
		}
		return empty, v.Kind != Unknown
	}
	return r.ask(q)
}

// Defined returns whether a value is other than undefined.
func (r *Run) Defined(v Value, at source.Span) Value { return r.exists(v, Undefined, at) }

// NotNull returns whether a value is other than null.
func (r *Run) NotNull(v Value, at source.Span) Value { return r.exists(v, Null, at) }

func (r *Run) exists(v Value, absent Kind, at source.Span) Value {
	v = r.settle(v)
	q := question{subject: v, truth: truthOf(v.Kind != absent), yes: "is defined", no: "is not defined"}
	switch {
	case v.Kind == Unknown && !v.present:
		q.truth = Maybe
	case q.truth == Yes && absent == Undefined && (v.from == nil || !v.from.guessed):
		// Users can override a default, but cannot take it away.
		return NewBool(true, at)
	}
	q.satisfy = func(want bool) (Value, bool) {
		if !want {
			return Value{Kind: absent}, true
		}
		if example, ok := v.example(); ok {
			return example, true
		}
		return something(), true
	}
	return r.answer(r.ask(q), at)
}

// Both returns "a and b" as Python and Ruby do: the first operand that is
// false, or the last. right is called only if it is needed.
func (r *Run) Both(left Value, right func() Value, at source.Span) Value {
	return r.connect(left, right, false, at)
}

// Either returns "a or b": the first operand that is true, or the last.
func (r *Run) Either(left Value, right func() Value, at source.Span) Value {
	return r.connect(left, right, true, at)
}

func (r *Run) connect(left Value, right func() Value, either bool, at source.Span) Value {
	first := r.truthy(left)
	truth := r.holds(first)
	if truth == truthOf(either) {
		return left
	}
	if truth == Maybe {
		r.perhaps++
		defer func() { r.perhaps-- }()
	}
	v := right()
	f := combine(first, r.truthy(v), either)
	if truth == Maybe {
		if v.Kind == Bool || r.holds(f) == Maybe {
			return r.answer(f, at)
		}
		v = r.Opaque("either", at, left, v)
	}
	if !f.fixed() || v.Kind == Unknown {
		v.test = f
	}
	return v
}
