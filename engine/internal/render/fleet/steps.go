package fleet

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// The turns of a tool that orders its resources by their dependencies. Files are taken to be
// written before any is edited, and none to replace another.
var (
	Written = template.Turn{Order: 1, Unsure: true}
	Edited  = template.Turn{Order: 2}
)

// afterSteps is [template.Rendering.AfterSteps], without its cost for the many renderings that have none.
func afterSteps(r template.Rendering) template.Rendering {
	hasSteps := func(outputs []template.Output) bool {
		return slices.ContainsFunc(outputs, func(output template.Output) bool { return output.OnlySteps })
	}
	if hasSteps(r.Baseline) || slices.ContainsFunc(r.Variants, func(v template.Variant) bool { return hasSteps(v.Outputs) }) {
		return r.AfterSteps()
	}
	return r
}
