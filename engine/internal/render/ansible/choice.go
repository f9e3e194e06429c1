package ansible

import "github.com/kubevet/kubevet/engine/internal/render/eval"

// choice is the definitions of a variable that may or may not apply.
type choice struct {
	definitions []*definition
	// alternatives is nil if the first definition is taken to apply.
	alternatives *eval.Alternatives
}

// choiceKey is a variable with what offers its definitions: an inventory, perhaps in one play, or a loader.
type choiceKey struct {
	cluster *cluster
	play    *play
	loader  *loader
	name    string
	// extra says that it is the files which command lines pass.
	extra bool
}

// newChoice returns a choice among definitions. If they are the only ones and agree, there is nothing to choose.
// inUse says that each of them is sure to reach some host.
func newChoice(all []*definition, only, inUse bool) *choice {
	if len(all) == 0 || only && agree(all) {
		return &choice{definitions: all}
	}
	alternatives := make([]eval.Alternative, len(all))
	for i, d := range all {
		alternatives[i] = eval.Alternative{Name: d.file.path, At: d.key.Span(), InUse: inUse}
		if d.subject != "" {
			alternatives[i].Name = d.subject + " in " + d.file.path
		}
	}
	return &choice{all, eval.NewAlternatives(alternatives)}
}

// pick takes the definition that applies in the current variant, if any.
func (c *choice) pick(w *walk) bool {
	if c.alternatives != nil {
		i, picked := w.run.Pick(c.alternatives)
		return picked && w.takeDefinition(c.definitions[i], false)
	}
	for _, d := range c.definitions {
		w.run.Read(d.file.path)
	}
	return len(c.definitions) > 0 && w.takeDefinition(c.definitions[0], false)
}
