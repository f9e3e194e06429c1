package terraform

import (
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
)

// root is a root module with one set of values.
type root struct {
	*project
	*plan
	set   *valueSet
	found *survey
	// current is the root module in the run that is under way.
	current *instance
	// resources are the tasks for blocks. ends are those for the outputs and locals that nothing takes, and middles those
	// for the other locals. named are those for the variables and locals whose names say that they hold flags.
	resources, ends, middles, named []task
}

// newRoot runs the tasks that may bear on a component, and keeps those that emit something or are likely to in another branch.
func newRoot(p *project, plan *plan, set *valueSet) *root {
	t := &root{project: p, plan: plan, set: set, found: newSurvey()}
	var steps []func(*eval.Run, *instance)
	tasks := t.candidates()
	emits := make([]bool, len(tasks))
	for n, own := range tasks {
		steps = append(steps, func(r *eval.Run, top *instance) {
			// One that passes a limit is kept, so that this is reported.
			before := t.found.outputs
			emits[n] = p.likely[own.symbol()] || own.block != nil && readerOf(own.block.kind) != nil
			own.run(r, top, func(*instance) bool { return true }, nil)
			emits[n] = t.found.outputs > before
		})
	}
	for _, at := range plan.places {
		names := mayHoldVersion(at.module)
		steps = append(steps, func(r *eval.Run, top *instance) {
			at.each(r, top, func(i *instance) { t.found.noteVersions(r, i, names) })
		})
	}
	t.runTogether(steps)
	for n, own := range tasks {
		switch {
		case !emits[n] && !t.mayEmitInBranch(own):
		case own.block != nil:
			t.resources = append(t.resources, own)
		default:
			t.ends = append(t.ends, own)
		}
	}
	for _, at := range plan.places {
		for _, v := range at.module.values {
			if own := (task{place: at, value: v}); p.withFile[own.symbol()] && t.found.evaluated[own.symbol()] && !v.isOutput() && p.isUsed(own.symbol()) {
				t.middles = append(t.middles, own)
			}
		}
		for _, v := range at.module.names() {
			own := task{place: at, value: v, byName: true}
			if component, _ := flagsOf(v.name.String(), ""); component != "" && t.found.evaluated[own.symbol()] {
				t.named = append(t.named, own)
			}
		}
	}
	return t
}

// mayEmitInBranch reports whether a task that has emitted nothing is likely to with other values.
func (t *root) mayEmitInBranch(own task) bool {
	switch symbol := own.symbol(); {
	case own.block == nil:
		return t.nearFile[symbol]
	case own.block.kind == callKind || readerOf(own.block.kind) != nil:
		return t.likely[symbol]
	default:
		return t.nearFile[symbol] || t.withFile[symbol] && !t.found.evaluated[symbol]
	}
}

// candidates returns the tasks for the blocks, and for the outputs and locals that nothing takes.
func (t *root) candidates() (tasks []task) {
	for _, at := range t.places {
		for _, b := range at.module.blocks {
			if own := (task{place: at, block: b}); b.callee == nil && t.possible[own.symbol()] {
				tasks = append(tasks, own)
			}
		}
		for _, v := range at.module.values {
			if own := (task{place: at, value: v}); t.possible[own.symbol()] && (!t.isUsed(own.symbol()) || v.isOutput() && len(at.calls) == 0) {
				tasks = append(tasks, own)
			}
		}
	}
	return tasks
}

// runTogether takes some steps in one run, so that they share the values that they compute. One that passes a limit there
// gets a new run.
func (t *root) runTogether(steps []func(*eval.Run, *instance)) {
	for len(steps) > 0 {
		done := 0
		eval.Evaluate(hcl.Language(), func(r *eval.Run) {
			for top := t.begin(t.found); done < len(steps); done++ {
				steps[done](r, top)
			}
		})
		steps = steps[max(done, 1):]
	}
}
