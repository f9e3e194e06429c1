package eval

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// An empty default is often a blank for the user to fill in, such as an address
// that only they can know. What goes wrong while it is empty is not the template's fault.

// awaitsValue reports whether a value is an empty default that only a forced
// branch uses. Whoever turns that branch on is meant to fill it in.
func (r *Run) awaitsValue(v Value) bool {
	if v.from == nil || len(r.world.forced) == 0 || v.Open() || v.Text.Len()+len(v.Items())+len(v.Map.Entries()) > 0 {
		return false
	}
	_, forced := r.world.forced[v.from.key]
	return !forced && !r.world.inUse[v.from.key]
}

// blank returns the text of an empty string. If the baseline prints one that is
// an input, a variant fills it in, so that an error stands only if it stays.
func (r *Run) blank(v Value) source.Text {
	switch name := v.Name(); {
	case name == "" || holdsArguments(name):
	case r.awaitsValue(v):
		return source.Hole(name, v.Span())
	case len(r.world.forced) == 0:
		filled := binding{key: name, value: something(), atom: model.Atom{Subject: name, Relation: "is filled in"}}
		empty := model.Condition{{Subject: name, Relation: "is left empty"}}
		r.missed = append(r.missed, proposal{bindings: []binding{filled}, undecided: true, onlyTestsGuess: true, guess: empty})
	}
	return v.Text
}

// holdsArguments reports whether a name is that of optional flags, where empty means none.
func holdsArguments(name string) bool {
	// A member of a map of flags is one flag's value.
	name = name[strings.LastIndexByte(name, '.')+1:]
	return slices.ContainsFunc([]string{"arg", "flag", "opt", "param", "extra"}, func(word string) bool {
		return strings.Contains(strings.ToLower(name), word)
	})
}
