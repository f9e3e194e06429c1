package pipeline

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/model"
)

// inputs are the files of a launch, or of all the launches of a plan, which can only be made together.
type inputs struct {
	// starting are the files that the front ends need in order to make the launches.
	starting []*model.File
	// read are those, and the files that the launches' settings name.
	read   []*model.File
	isPlan bool
}

// inputsOf lists the inputs of some plans, and those of the components that no plan gives.
func inputsOf(plans []*model.Plan, components map[model.LaunchID]digested) []*inputs {
	var all []*inputs
	ofPlan := map[*model.File]*inputs{}
	for _, plan := range plans {
		in := ofPlan[plan.From]
		if in == nil {
			in = &inputs{starting: []*model.File{plan.From}, isPlan: true}
			all, ofPlan[plan.From] = append(all, in), in
		}
		for _, document := range plan.Documents {
			in.starting = append(in.starting, document.File)
		}
		in.read = slices.Clone(in.starting)
	}
	for id, joined := range components {
		c := joined.component
		in := ofPlan[c.Launch.From]
		if in == nil || id.Plan == 0 {
			in = &inputs{}
			all = append(all, in)
		}
		in.starting, in.read = append(in.starting, c.Launch.Files...), append(in.read, c.Files...)
	}
	return all
}

// affected returns the kept files that have to be joined again when some files make way for changed ones.
func affected(baseline []*inputs, kept, gone, changed []*rendered) []*rendered {
	// Any component may have named a document that was not there before.
	added := slices.ContainsFunc(changed, func(f *rendered) bool {
		return f.hasFormat(model.Documents) && !slices.ContainsFunc(gone, func(old *rendered) bool { return old.ID == f.ID && old.Install == f.Install })
	})
	stale := map[*model.File]bool{}
	for _, in := range baseline {
		if added && in.isPlan || slices.ContainsFunc(gone, func(f *rendered) bool { return overlap(f.contents.Files, in.read) }) {
			for _, file := range in.starting {
				stale[file] = true
			}
		}
	}
	isStale := func(f *rendered) bool {
		return slices.ContainsFunc(f.contents.Files, func(file *model.File) bool { return stale[file] })
	}
	// The components of a machine are each other's peers, so they are joined all together or not at all.
	machine := added || slices.ContainsFunc(slices.Concat(gone, changed), (*rendered).startsComponents) ||
		slices.ContainsFunc(kept, func(f *rendered) bool { return f.startsComponents() && isStale(f) })
	return slices.DeleteFunc(slices.Clone(kept), func(f *rendered) bool { return !isStale(f) && (!machine || !f.startsComponents()) })
}

func overlap(a, b []*model.File) bool {
	return slices.ContainsFunc(a, func(file *model.File) bool { return slices.Contains(b, file) })
}
