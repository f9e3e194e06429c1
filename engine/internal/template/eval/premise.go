package eval

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/source"
)

// maxPremises bounds the refusals of one job that are answered.
const maxPremises = 16

// decision is a condition with the answer that it was given.
type decision struct {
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
