package eval

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/source"
)

// maxPremises bounds the refusals of one job that are answered.
const maxPremises = 16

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
func (e *explorer) runPastGuards(g *goal) (*world, *Run) {
	for tries := 0; ; tries++ {
		w := e.base.with(g.bindings)
		r := e.run(g.job, w)
		undoes := slices.ContainsFunc(r.wants, func(b binding) bool { _, forced := w.forced[b.key]; return forced && b.phrase != "" })
		if len(r.wants) == 0 || undoes || tries == maxPremises {
			return w, r
		}
		for _, b := range r.wants {
			b.phrase = ""
			g.bindings = append(slices.Clip(g.bindings), b)
		}
	}
}

// runBaseline runs each job with the repository's values and the premises that the jobs need.
func (e *explorer) runBaseline() {
	e.baseline = make([]*Run, len(e.jobs))
	stale := 0
	for job := range e.jobs {
		r := e.run(job, e.base)
		for tries := 0; len(r.wants) > 0 && tries < maxPremises; tries++ {
			e.base.assume(r.wants)
			for _, b := range r.wants {
				e.base.premises[b.key] = b
			}
			r, stale = e.run(job, e.base), job
		}
		if e.baseline[job] = r; r.refused {
			e.skip(source.Note{Span: r.at, Message: "the template refuses to run with the values that are known"})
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
// likely to give it. The phrase words that, and at is where the input is defined.
func (r *Run) Try(name string, v Value, phrase string, at source.Span) {
	tried := r.world.forced[name].phrase == phrase
	if r.taken[arm{at, tried}] = true; !tried {
		r.missed = append(r.missed, proposal{arm: arm{at, true}, bindings: []binding{{key: name, value: v, phrase: phrase}}})
	}
}

// Choice is a fork that no template spells out, such as whether a data file
// applies to a host. It is false in the baseline, and true in a variant that
// has the condition. at identifies it.
func (r *Run) Choice(condition string, at source.Span) bool {
	r.consulted[condition] = true
	_, chosen := r.world.forced[condition]
	r.taken[arm{at, chosen}] = true
	if !chosen {
		choose := binding{key: condition, value: NewBool(true, at), phrase: condition}
		r.missed = append(r.missed, proposal{arm: arm{at, true}, bindings: []binding{choose}})
	}
	return chosen
}
