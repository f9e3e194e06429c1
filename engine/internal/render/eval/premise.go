package eval

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// decision is a condition with the answer that it was given.
type decision struct {
	fork    Fork
	formula *formula
	holds   bool
}

// Refuse is [Run.Abandon] for a guard such as "fail unless x is set". If the
// repository's own values run into it, all its users must have changed them,
// so the baseline assumes what gets past the guard.
func (r *Run) Refuse() {
	for _, d := range slices.Backward(r.enclosing) {
		if bindings, ok := r.solve(d.formula, !d.holds); ok {
			r.wants = bindings
			break
		}
	}
	r.refused = true
	r.Abandon()
}

// Aside runs do as if no condition enclosed it, and as if it read no version.
// It is for code that is evaluated when its result is first needed.
func (r *Run) Aside(do func()) {
	enclosing, within, pins := r.enclosing, r.within, r.pins
	r.enclosing, r.within = nil, nil
	defer func() { r.enclosing, r.within, r.pins = enclosing, within, pins }()
	do()
}

// runPastGuards runs a job for a goal, and adds to the goal what gets past the job's guards.
func (e *Exploration) runPastGuards(g *goal) (*world, *Run) {
	for {
		w := e.base.with(g.bindings)
		r := e.run(g.job, w)
		undoes := slices.ContainsFunc(r.wants, func(b binding) bool { _, forced := w.forced[b.key]; return forced && !b.atom.IsZero() })
		if undoes || assumed(g.bindings, r.wants) || e.exhausted(g.job) {
			return w, r
		}
		for _, b := range r.wants {
			b.atom = model.Atom{}
			g.bindings = append(slices.Clip(g.bindings), b)
		}
	}
}

// assumed reports whether all the wanted assumptions have been made before, so that another try would go in a circle.
func assumed(made, wanted []binding) bool {
	return !slices.ContainsFunc(wanted, func(w binding) bool {
		return !slices.ContainsFunc(made, func(b binding) bool {
			return b.key == w.key && b.value.Kind == w.value.Kind && b.value.String() == w.value.String()
		})
	})
}

// runBaseline runs each job with the repository's values and the premises that the jobs need.
func (e *Exploration) runBaseline() {
	e.baseline = make([]*Run, len(e.jobs))
	stale := 0
	for job := range e.jobs {
		r := e.run(job, e.base)
		for tried := []binding(nil); !assumed(tried, r.wants) && !e.exhausted(job); {
			tried = append(tried, r.wants...)
			e.base.assume(r.wants)
			for _, b := range r.wants {
				e.base.premises[b.key] = b
			}
			r, stale = e.run(job, e.base), job
		}
		if e.baseline[job] = r; r.refused {
			e.skip(source.Error{Span: r.at, Message: "the template refuses to run with the values that are known", Unevaluated: true})
		}
	}
	for job := range stale {
		e.baseline[job] = e.run(job, e.base)
	}
}

// Presume makes the baseline guess a value for an unknown input, instead of
// answering each question about it with no. The other answers get variants.
func (r *Run) Presume(name string, v Value) {
	if _, guessed := r.world.guess(name); !guessed && len(r.world.forced) == 0 {
		r.world.assume([]binding{{key: name, value: v}})
	}
}

// Try asks for a variant in which an input has another value that its users are
// likely to give it. The atom states that, and at is where the input is defined.
func (r *Run) Try(name string, v Value, atom model.Atom, at source.Span) {
	tried := r.world.forced[name].atom == atom
	if r.taken[arm{at, tried}] = true; !tried {
		r.missed = append(r.missed, proposal{arm: arm{at, true}, bindings: []binding{{key: name, value: v, atom: atom}}})
	}
}
