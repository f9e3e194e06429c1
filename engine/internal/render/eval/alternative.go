package eval

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Alternative is a file or folder of values that applies to some hosts only, such as an inventory.
type Alternative struct {
	Name string
	// At is where it gives its value.
	At source.Span
	// InUse says that some host surely gets it, though it is not known which, or what else that host gets.
	InUse bool
}

// Applies is the condition that a file or folder of values is used.
func Applies(name string) model.Atom { return model.Atom{Subject: name, Relation: "applies"} }

// Alternatives each give one variable a value. There may be thousands, so a
// variant finds its own without going through the others.
type Alternatives struct {
	all         []Alternative
	byCondition map[string]int
	trace       Trace
}

// NewAlternatives returns a set for [Run.Pick]. The same set must be used in every run.
func NewAlternatives(all []Alternative) *Alternatives {
	set := &Alternatives{all: all, byCondition: make(map[string]int, len(all))}
	for i, a := range all {
		set.byCondition[Applies(a.Name).String()] = i
		set.trace.add(Applies(a.Name).String())
	}
	return set
}

// Pick returns the index of the alternative that applies. None does in the
// baseline, which is a guess, and each does in a variant of its own.
func (r *Run) Pick(set *Alternatives) (index int, picked bool) {
	r.Spend(1 + len(r.world.forced))
	r.pins++
	r.DependOn(&set.trace)
	r.offered = append(r.offered, set)
	for key := range r.world.forced {
		if i, found := set.byCondition[key]; found && (!picked || i < index) {
			index, picked = i, true
		}
	}
	if picked {
		r.taken[arm{set.all[index].At, true}] = true
	}
	if len(r.world.forced) == 0 {
		for _, a := range set.all {
			r.ReadAt(a.At)
		}
	}
	return index, picked
}

type jobOffer struct {
	job int
	set *Alternatives
}

// offer turns the alternatives that a job meets for the first time into ways to reach them.
func (e *Exploration) offer(job int, r *Run) {
	for _, set := range r.offered {
		if e.offered[jobOffer{job, set}] {
			continue
		}
		e.offered[jobOffer{job, set}] = true
		for _, a := range set.all {
			applies := Applies(a.Name)
			key := applies.String()
			r.consulted[key] = true
			var sureIn string
			if a.InUse && !a.At.IsZero() {
				sureIn = a.At.File.Path
			}
			r.missed = append(r.missed, proposal{
				arm: arm{a.At, true}, bindings: []binding{{key: key, value: NewBool(true, a.At), atom: applies}},
				undecided: true, guess: model.Condition{{Subject: a.Name, Relation: "does not apply"}}, alternative: true, sureIn: sureIn,
			})
		}
	}
}

// Choice is a fork that no template spells out, such as whether a data file
// applies to a host. It is false in the baseline, and true in a variant that
// has the condition. at identifies it.
func (r *Run) Choice(condition model.Atom, at source.Span) bool {
	key := condition.String()
	r.consult(key)
	_, chosen := r.world.forced[key]
	r.taken[arm{at, chosen}] = true
	if !chosen {
		choose := binding{key: key, value: NewBool(true, at), atom: condition}
		r.missed = append(r.missed, proposal{arm: arm{at, true}, bindings: []binding{choose}, alternative: true})
	}
	return chosen
}
