package eval

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Fork is a place where a template goes one of two ways.
type Fork struct {
	// At is where the condition is written. It identifies the fork.
	At source.Span
	// Then and Else are the stretches of the two arms. An arm that is nowhere
	// has nothing to check, and is forced only if the condition is unknown.
	Then, Else source.Span
	// Likely says that an unknown condition is taken to hold in the baseline.
	// Otherwise each unknown question in it is answered with no, except that
	// what is counted is taken to have members.
	Likely bool
	// loop says that an unknown condition is never forced to fail.
	loop bool
}

// arm is one way out of a fork.
type arm struct {
	at   source.Span
	then bool
}

// proposal is a way to reach an arm that a run left out.
type proposal struct {
	arm       arm
	bindings  []binding
	undecided bool
	// onlyTestsGuess says that the arm has no text, so that reaching it only tests what the guess led to.
	onlyTestsGuess bool
	// guess is the one that the proposal overturns.
	guess model.Condition
	// alternative says that the arm is a file of values, and no branch of a template.
	alternative bool
	// sureIn is that file, if it is in use and the proposal assumes nothing else.
	sureIn string
}

// Branch decides a condition, notes how to reach the other arm, and calls take
// with the answer. Files that take emits rest on the condition as a whole.
func (r *Run) Branch(fork Fork, condition Value, take func(holds bool)) {
	r.branch(fork, r.truthy(condition), take)
}

// Decide is Branch for a choice that emits no files.
func (r *Run) Decide(fork Fork, condition Value) (holds bool) {
	r.Branch(fork, condition, func(answer bool) { holds = answer })
	return holds
}

func (r *Run) branch(fork Fork, f *formula, take func(holds bool)) {
	r.Spend(1 + f.size)
	if r.holds(f) == Maybe {
		r.guess(f, fork.Likely)
	}
	holds := r.holds(f) == Yes
	r.taken[arm{fork.At, holds}] = true
	if f.fixed() && f.truth != Maybe {
		take(holds)
		return
	}
	if r.pins++; r.variables > 0 {
		r.world.inVariables[fork.At] = true
	}
	d := decision{fork, f, holds}
	r.enclosing = append(r.enclosing, d)
	defer func() { r.enclosing = r.enclosing[:len(r.enclosing)-1] }()
	stretch, other := fork.Then, fork.Else
	if !holds {
		stretch, other = other, stretch
	}
	if r.seeks(arm{fork.At, !holds}) {
		r.propose(d, other)
	}
	if !stretch.IsZero() {
		r.noteDoubt(template.Branch{Condition: r.doubt(d), Span: stretch})
	}
	take(holds)
}

func (r *Run) noteDoubt(branch template.Branch) {
	if len(branch.Condition) > 0 && !slices.ContainsFunc(r.doubts, func(known template.Branch) bool {
		return known.Span == branch.Span && slices.Equal(known.Condition, branch.Condition)
	}) {
		r.Spend(len(r.doubts) / bytesPerStep)
		r.doubts = append(r.doubts, branch)
	}
}

// doubt states the guesses that a decision rests on. It is empty if there are none.
func (r *Run) doubt(d decision) model.Condition {
	if d.formula.fixed() {
		return model.Condition{d.fork.quote(false)}
	}
	return conditionOf(d.fork.reword(r.explain(d.formula, d.holds), d.holds))
}

// propose notes how to reach the arm that a decision left out.
func (r *Run) propose(d decision, other source.Span) {
	doubt := r.doubt(d)
	if other.IsZero() && (len(doubt) == 0 || d.fork.loop) {
		return
	}
	if bindings, ok := r.solve(d.formula, !d.holds); ok {
		r.missed = append(r.missed, proposal{
			arm: arm{d.fork.At, !d.holds}, bindings: d.fork.reword(bindings, !d.holds), undecided: len(doubt) > 0, onlyTestsGuess: other.IsZero(), guess: doubt,
		})
	}
}

// reword lets the template's own condition speak for assumptions about
// computed values, whose names mean nothing to a reader.
func (f Fork) reword(bindings []binding, holds bool) []binding {
	if f.loop || f.At.IsZero() || !slices.ContainsFunc(bindings, func(b binding) bool { return strings.ContainsAny(b.atom.String(), "({") }) {
		return bindings
	}
	for i := range bindings {
		bindings[i].atom = model.Atom{}
	}
	bindings[len(bindings)-1].atom, bindings[len(bindings)-1].quoted = f.quote(holds), true
	return bindings
}

func (f Fork) quote(holds bool) model.Atom {
	const maxQuote = 120
	condition := strings.Join(strings.Fields(f.At.String()[:min(len(f.At.String()), 4*maxQuote)]), " ")
	if len(condition) > maxQuote {
		condition = strings.ToValidUTF8(condition[:maxQuote], "") + "..."
	}
	if holds {
		return model.Atom{Subject: "`" + condition + "`", Relation: "holds"}
	}
	return model.Atom{Subject: "`" + condition + "`", Relation: "fails"}
}

// suggest asks for a variant in which a loop's stand-in item is the candidate
// at a span. A list of the items that get special treatment is a list of cases.
func (r *Run) suggest(same *formula, item Value, at source.Span) {
	switch truth := r.holds(same); {
	case at.IsZero() || !strings.HasPrefix(item.Name(), standInPrefix):
	case truth == Yes:
		r.taken[arm{at, true}] = true
	case truth == Maybe:
		if bindings, ok := r.solve(same, true); ok {
			r.missed = append(r.missed, proposal{arm: arm{at, true}, bindings: bindings})
		}
	}
}

// Supposing marks the files that do emits as resting on a condition.
func (r *Run) Supposing(condition model.Atom, do func()) {
	r.within = append(r.within, template.Branch{Condition: model.Condition{condition}})
	do()
	r.within = r.within[:len(r.within)-1]
}

// guess answers the open questions of a formula for the rest of the variant.
func (r *Run) guess(f *formula, likely bool) {
	switch {
	case f.fixed() || r.holds(f) != Maybe:
	case likely:
		bindings, _ := r.solve(f, true)
		r.world.assume(bindings)
		r.guess(f, false)
	case f.left == nil:
		r.world.assume(f.assume(f.likely))
	default:
		r.guess(f.left, false)
		if f.right != nil && r.holds(f) == Maybe {
			r.guess(f.right, false)
		}
	}
}

// Each calls visit for the items of a list, with their indexes, or for the
// members of a map. It handles break and continue. What is unknown is visited
// once, with holes, and so is an empty input in a variant of its own. body is
// the stretch of the loop, and identifies it.
func (r *Run) Each(v Value, body source.Span, visit func(key, item Value)) {
	// Neither a blank, nor a guess that some condition needed, empties the flags that are made from a list.
	if v = r.settle(v); v.from != nil && (v.Kind >= List && r.awaitsValue(v) || v.Kind == Unknown && r.holds(r.filled(v)) == No) {
		v = r.present("the given "+v.from.key, v.Span())
	}
	r.branch(Fork{At: body, Then: body, Likely: true, loop: true}, r.filled(v), func(holds bool) {
		if !holds {
			return
		}
		for _, entry := range r.Entries(v, body) {
			r.Spend(1)
			visit(entry.Key, entry.Value)
			jump := r.Jump
			if jump != Return {
				r.Jump = NoJump
			}
			if jump >= Break {
				return
			}
		}
	})
}

// Entries returns what Each visits when it runs.
func (r *Run) Entries(v Value, at source.Span) []Entry {
	r.Spend(len(v.Items()) + len(v.Map.Entries()))
	entries := slices.Clone(v.Map.Entries())
	for i, item := range v.Items() {
		entries = append(entries, Entry{NewInt(int64(i), at), item})
	}
	for i, entry := range entries {
		entries[i].Value = r.part(v, entry.Key, entry.Value)
	}
	shown := slices.ContainsFunc(entries, func(e Entry) bool { return !e.Key.Known() })
	if v.Kind != List && v.Kind != Map || v.Kind == Map && v.Open() && !shown {
		entries = append(entries, Entry{r.present("a key of "+v.describe(0), at), r.standIn(v, at)})
	}
	return entries
}
