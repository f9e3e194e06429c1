package eval

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Truth is the answer to a condition.
type Truth uint8

// The answers, ordered so that "and" is their minimum and "or" their maximum.
const (
	No Truth = iota
	Maybe
	Yes
)

func truthOf(b bool) Truth {
	if b {
		return Yes
	}
	return No
}

// binding assumes a value for an input, or an answer to a question.
type binding struct {
	key   string
	value Value
	// atom states the assumption. It is zero if another binding does.
	atom model.Atom
	// about is the input that a question is about.
	about string
	// vague says that any later atom about the key is better.
	vague bool
	// quoted says that the atom is a whole condition, as the template has it.
	quoted bool
}

// formula is a condition's answer, with the ways to get another.
type formula struct {
	truth   Truth
	guessed bool
	size    int

	// A leaf has a question, which has one answer within a variant, and the
	// assumptions that make the answer what is wanted. They are nil if none do.
	question string
	assume   func(want bool) []binding
	// likely is the answer that is guessed for an open question.
	likely bool

	// Other formulas are "not left", "left and right" or "left or right".
	left, right *formula
	either      bool
}

// maxFormula bounds the size of a formula. Past it, only the operand that gives
// the answer is kept: once that is overturned, the next run shows the next one.
const maxFormula = 64

func constant(b bool) *formula { return &formula{truth: truthOf(b)} }

func (f *formula) fixed() bool { return f.left == nil && f.assume == nil }

func (f *formula) not() *formula {
	if f.fixed() {
		return &formula{truth: Yes - f.truth}
	}
	return &formula{truth: Yes - f.truth, guessed: f.guessed, size: f.size + 1, left: f}
}

func combine(left, right *formula, either bool) *formula {
	decisive := truthOf(either)
	switch {
	case left.fixed() && left.truth == decisive, right.fixed() && right.truth == Yes-decisive:
		return left
	case right.fixed() && right.truth == decisive, left.fixed() && left.truth == Yes-decisive:
		return right
	}
	f := &formula{truth: min(left.truth, right.truth), guessed: left.guessed || right.guessed}
	if either {
		f.truth = max(left.truth, right.truth)
	}
	f.left, f.right, f.either, f.size = left, right, either, left.size+right.size+1
	switch {
	case f.size <= maxFormula:
		return f
	case left.truth == f.truth:
		return left
	}
	return right
}

// holds answers a formula anew, since questions may have been settled after it was built.
func (r *Run) holds(f *formula) Truth {
	switch {
	case f.truth != Maybe || f.fixed():
		return f.truth
	case f.left == nil:
		r.consult(f.question)
		if b, ok := r.world.forced[f.question]; ok {
			return truthOf(b.value.True())
		}
		if b, ok := r.world.guess(f.question); ok {
			return truthOf(b.value.True())
		}
		return Maybe
	case f.right == nil:
		return Yes - r.holds(f.left)
	case f.either:
		return max(r.holds(f.left), r.holds(f.right))
	}
	return min(r.holds(f.left), r.holds(f.right))
}

// solve returns assumptions that move a formula towards the wanted answer.
func (r *Run) solve(f *formula, want bool) (bindings []binding, ok bool) {
	switch {
	case r.holds(f) == truthOf(want):
		return nil, true
	case f.fixed():
		return nil, false
	case f.left == nil:
		bindings = f.assume(want)
		return bindings, bindings != nil
	case f.right == nil:
		return r.solve(f.left, !want)
	}
	left, leftOK := r.solve(f.left, want)
	right, rightOK := r.solve(f.right, want)
	if f.either != want {
		return slices.Concat(left, right), leftOK && rightOK
	}
	// One side is enough. An open question is a smaller step than overruling a value.
	if !leftOK || rightOK && r.holds(f.left) != Maybe && r.holds(f.right) == Maybe {
		return right, rightOK
	}
	return left, true
}

// explain gives the assumptions that tell why a formula has the answer that it has.
func (r *Run) explain(f *formula, answer bool) []binding {
	switch {
	case f.fixed() || r.holds(f) != truthOf(answer):
		return nil
	case f.left == nil && (f.truth == Maybe || f.guessed):
		return f.assume(answer)
	case f.left == nil:
		return nil
	case f.right == nil:
		return r.explain(f.left, !answer)
	}
	return slices.Concat(r.explain(f.left, answer), r.explain(f.right, answer))
}

// setsOptional reports whether the last input that is assumed gets a value that is not known.
func setsOptional(bindings []binding) bool {
	for _, b := range slices.Backward(bindings) {
		if b.about == "" {
			return b.value.Kind == Unknown
		}
	}
	return false
}

// conditionOf states some assumptions, without those that later ones supersede.
func conditionOf(bindings []binding) (condition model.Condition) {
	for i, b := range bindings {
		superseded := slices.ContainsFunc(bindings[i+1:], func(later binding) bool {
			return !later.atom.IsZero() && (later.key == b.key || later.key == b.about && later.value.Known() || b.vague && (later.quoted || later.atom.Mentions(b.key)))
		})
		// To speak of a list's item is to say that it has one.
		superseded = superseded || slices.ContainsFunc(bindings[i+1:], func(later binding) bool {
			return b.about != "" && strings.HasPrefix(later.atom.Subject, standInPrefix+b.about)
		})
		if !b.atom.IsZero() && !superseded && !slices.Contains(condition, b.atom) {
			condition = append(condition, b.atom)
		}
	}
	return condition
}

// answer returns a formula as a value: a Boolean, or unknown.
func (r *Run) answer(f *formula, at source.Span) Value {
	v := NewBool(r.holds(f) == Yes, at)
	if r.holds(f) == Maybe {
		v = Value{Kind: Unknown, present: true, Text: source.Hole(f.name(), at)}
	}
	if !f.fixed() || f.truth == Maybe {
		v.test = f
	}
	return v
}

func (f *formula) name() string {
	switch {
	case f.left == nil:
		return f.question
	case f.right == nil:
		return "not " + f.left.name()
	case f.either:
		return shorten(f.left.name() + " or " + f.right.name())
	}
	return shorten(f.left.name() + " and " + f.right.name())
}
