// Package upgrade checks a tree on each minor from its own to a later one, and
// tells what is new at each.
package upgrade

import (
	"errors"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/fix"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/rules"
)

// Checker returns a checker with the given options changed.
type Checker func(change func(*pipeline.Options)) fix.Checker

// Route is what the minors on the way bring.
type Route struct {
	// From is the lowest minor that a component starts from.
	From catalog.Minor
	// Result holds today's findings, and then each later one from the minor that brings it.
	pipeline.Result
	// Survey is today's, from which fixes can be planned.
	Survey *fix.Survey

	notes map[identity]Note
}

// Note says where on the route a finding belongs.
type Note struct {
	// Step is the minor that brings it, or zero if it holds today.
	Step catalog.Minor
	// Now says that one of a later step can be mended today, with no effect until then.
	Now bool
	// ByHand says why its fix will not be safe even after the step, if that is known.
	ByHand error
}

// Note returns what is known of one of the route's findings.
func (r *Route) Note(f judge.Finding) Note { return r.notes[identify(f)] }

// identity is the same for one fault on each minor where it is equally grave.
type identity struct {
	fault judge.ID
	level rules.Level
	// step tells apart the changes to one default.
	step catalog.Minor
}

func identify(f judge.Finding) identity {
	id := identity{fault: f.ID(), level: f.Level()}
	// How many findings a rule has at one place may differ from minor to minor.
	id.fault.Ordinal = 0
	// So may where it ends, if a launcher makes a flag of a key on one minor and a field on the next.
	id.fault.End = 0
	if f.Rule == ChangedDefault {
		id.step = f.Minors[0]
	}
	return id
}

// Plan follows a tree up to a minor. Target gives the version that the user set
// for a file; where it is zero, the upgrade starts from the one that the files state.
func Plan(files *tree.Tree, checker Checker, target func(path string) catalog.Range, to catalog.Minor) (*Route, error) {
	origin, err := findOrigin(files, checker, target, to)
	if err != nil {
		return nil, err
	}
	on := func(minor catalog.Minor) fix.Checker {
		return checker(func(o *pipeline.Options) { o.Target, o.Planned, o.Inspect = origin.target(minor), true, true })
	}
	today, err := fix.Start(files, on(origin.lowest))
	if err != nil {
		return nil, err
	}
	// The components take the most memory, so those of only one minor are kept at a time.
	defaults := remember(today.Subjects)
	today.Subjects = nil
	route := &Route{From: origin.lowest, Result: today.Result, Survey: today.Survey, notes: map[identity]Note{}}
	route.Findings, route.Notices = nil, slices.Concat(today.Notices, origin.notices())
	route.add(today.Findings, 0)
	previous := today
	for minor := max(origin.lowest+1, catalog.Oldest()); minor <= to; minor++ {
		state, err := fix.Start(files, on(minor))
		if err != nil {
			return nil, err
		}
		route.add(changedDefaults(defaults, state.Subjects), minor)
		defaults, state.Subjects = remember(state.Subjects), nil
		if err := route.time(route.add(state.Findings, minor), today, previous); err != nil {
			return nil, err
		}
		route.Panicked, previous = route.Panicked || state.Panicked, state
	}
	return route, nil
}

// add takes the findings that were not there before, or were less grave, and returns them.
func (r *Route) add(findings []judge.Finding, step catalog.Minor) []judge.Finding {
	before := len(r.Findings)
	for _, f := range findings {
		id, isNew := identify(f), true
		for other := id; other.level <= rules.Error; other.level++ {
			if note, seen := r.notes[other]; seen && note.Step != step {
				isNew = false
			}
		}
		if isNew {
			// The old default, written out, is what the component has today.
			r.notes[id] = Note{Step: step, Now: f.Rule == ChangedDefault}
			r.Findings = append(r.Findings, f)
		}
	}
	return r.Findings[before:]
}

// time tries the fixes for a step today and just before the step, since a default may change between the two.
func (r *Route) time(findings []judge.Finding, today, previous *fix.State) (err error) {
	var changes []*fix.Change
	for _, f := range findings {
		if f.Fix == nil {
			continue
		}
		change, err := today.Plan(f)
		if err != nil {
			continue
		}
		if change.Risk() == nil {
			changes = append(changes, change)
		} else if _, passes := errors.AsType[fix.VersionError](change.Risk()); !passes {
			r.notes[identify(f)] = Note{Step: r.Note(f).Step, ByHand: change.Risk()}
		}
	}
	for _, state := range slices.Compact([]*fix.State{today, previous}) {
		if changes, err = state.Harmless(changes); err != nil {
			return err
		}
	}
	for _, change := range changes {
		r.notes[identify(change.Finding)] = Note{Step: r.Note(change.Finding).Step, Now: true}
	}
	return nil
}
