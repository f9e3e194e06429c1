package eval

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// unchecked is a file that a run could not evaluate.
type unchecked struct {
	source.Error
	// rendered says that the fault is in a text that the run made, so other values may not have it.
	rendered bool
	// failed says that it is the tool's failure at a step, which only a guess makes doubtful.
	failed bool
}

// Skip reports a relevant file that cannot be evaluated, whatever the values are.
func (r *Run) Skip(reason source.Error) { r.skip(reason, false) }

// SkipRendered is Skip for a text that the run has rendered. It counts as a
// fault only if the baseline and every variant have it.
func (r *Run) SkipRendered(reason source.Error) { r.skip(reason, true) }

func (r *Run) skip(reason source.Error, rendered bool) {
	reason.Span = reason.Span.Or(r.at)
	r.unchecked = append(r.unchecked, unchecked{Error: reason, rendered: rendered})
}

// Fail reports that the tool stops at this step, given the values of this run. It counts as a fault only if the
// baseline gets here, whatever the answers to its unknown conditions.
func (r *Run) Fail(reason source.Error) {
	reason.Unevaluated = r.perhaps > 0 || len(r.within) > 0 || slices.ContainsFunc(r.enclosing, func(d decision) bool { return len(r.doubt(d)) > 0 })
	r.unchecked = append(r.unchecked, unchecked{Error: reason, rendered: true, failed: true})
}

// Quietly runs do, and drops what it skips. It is for files that another job reports.
func (r *Run) Quietly(do func()) {
	before := len(r.unchecked)
	do()
	r.unchecked = r.unchecked[:before]
}

// Failing runs each job once, and returns those that skip a file or pass a limit.
// It is for jobs that only read a file, whose branches matter only if that fails.
func Failing(target catalog.Minor, jobs []Job) []Job {
	return tried(target, jobs, func(r *Run) bool { return r.abandoned || len(r.unchecked) > 0 })
}

// Emitting runs each job once, and returns those that emit a file.
func Emitting(target catalog.Minor, jobs []Job) []Job {
	return tried(target, jobs, func(r *Run) bool { return len(r.outputs) > 0 })
}

func tried(target catalog.Minor, jobs []Job, keep func(*Run) bool) (kept []Job) {
	e := &Exploration{jobs: jobs, base: newWorld(target), spent: make([]budget, len(jobs))}
	for i, job := range jobs {
		if keep(e.run(i, e.base)) {
			kept = append(kept, job)
		}
	}
	return kept
}

func (e *Exploration) skip(reason source.Error) {
	if !slices.Contains(e.result.Unchecked, reason) {
		e.result.Unchecked = append(e.result.Unchecked, reason)
	}
}

// noteUnchecked reports what a run has skipped, each place once. The condition is empty for the baseline.
func (e *Exploration) noteUnchecked(r *Run, bindings []binding) {
	for _, u := range r.unchecked {
		if slices.ContainsFunc(e.result.Unchecked, func(earlier source.Error) bool { return earlier.Span == u.Span }) {
			continue
		}
		if len(bindings) > 0 && (u.rendered || !u.IsFault()) {
			u.Message += ", when " + conditionOf(bindings).String()
			u.Unevaluated = !u.Limit
		}
		e.skip(u.Error)
	}
}

// doubtRendered takes back the certainty of the baseline's faults in rendered text that a variant does not have.
func (e *Exploration) doubtRendered(baseline, variant *Run, undecided bool) {
	for _, u := range baseline.unchecked {
		if !u.rendered || u.failed && !undecided || !u.IsFault() || variant.abandoned || slices.ContainsFunc(variant.unchecked, func(other unchecked) bool { return other.rendered }) {
			continue
		}
		if at := slices.Index(e.result.Unchecked, u.Error); at >= 0 {
			e.result.Unchecked[at].Unevaluated = true
		}
	}
}
