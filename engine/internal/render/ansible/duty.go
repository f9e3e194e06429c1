package ansible

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules/suggest"
)

// asksMoreThanDuty reports whether a condition is about more than whether a node is of the control plane, or is its
// first. Every cluster has nodes of each kind, so if only a role's default answers that, some host answers otherwise.
func (c *cluster) asksMoreThanDuty(atom model.Atom) bool {
	all := c.definitions[atom.Subject]
	if len(all) == 0 || slices.ContainsFunc(all, func(d *definition) bool { return d.file.part != defaultsFile }) {
		return true
	}
	words := suggest.Words(atom.Object)
	if atom.Object == "" {
		// A switch must be named for the duty and no more, as is_master and initial_master are.
		if words = suggest.Words(atom.Subject); !slices.ContainsFunc(words, isOneOf("is", "first", "initial", "primary", "init")) {
			return true
		}
		words = words[len(words)-1:]
	}
	return len(words) == 0 || len(keep(words, isOneOf("master", "control", "plane", "controlplane", "controller", "server", "worker", "node", "agent"))) < len(words)
}

func isOneOf(words ...string) func(string) bool {
	return func(word string) bool { return slices.Contains(words, word) }
}
