package template

import "slices"

// Consulted lists the files whose values or text went into any output, each once.
func (r *Rendering) Consulted() []string {
	var paths []string
	note := func(outputs []Output) {
		for _, output := range outputs {
			paths = append(append(paths, output.Reads...), output.Template)
		}
	}
	note(r.Baseline)
	for _, variant := range r.Variants {
		note(variant.Outputs)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
