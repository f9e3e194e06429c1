// Package upgrade checks a tree on each minor from its own to a later one, and
// tells what is new at each.
package upgrade

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/check"
	"github.com/kubevet/kubevet/engine/internal/fix"
	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/engine/internal/tree"
	"github.com/kubevet/kubevet/rules"
)

// Checker returns a checker with the given options changed.
type Checker func(change func(*check.Options)) fix.Checker

// Route is what the minors on the way bring.
type Route struct {
	// From is the lowest minor that a component starts from.
	From catalog.Minor
	// Result holds today's findings, and then each later one from the minor that brings it.
	check.Result
	// Survey is today's, from which fixes can be planned.
	Survey *fix.Survey

	notes map[identity]Note
}

// Note says where on the route a finding belongs.
type Note struct {
	// Step is the minor that brings it, or zero if it holds today.
	Step catalog.Minor
	// Now says that it can be mended today, with no effect until then.
	Now bool
}

// Note returns what is known of one of the route's findings.
func (r *Route) Note(f check.Finding) Note { return r.notes[identify(f)] }

// identity is the same for one fault on each minor where it is equally grave.
type identity struct {
	rule, settings string
	span           source.Span
	path           string
	level          rules.Level
	component      catalog.Component
	// step tells apart the changes to one default.
	step catalog.Minor
}

func identify(f check.Finding) identity {
	id := identity{rule: f.Rule, settings: strings.Join(f.Settings, " "), span: f.Span, path: f.Span.File.Path, level: f.Level, component: f.Component}
	// A file that was not read is a new object in each check.
	id.span.File = nil
	if f.Rule == ChangedDefault {
		id.step = f.Minors[0]
	}
	return id
}

// Plan follows a tree up to a minor. Target gives the version that the user set
// for a file; where it is zero, the upgrade starts from the one that the files state.
func Plan(files *tree.Tree, checker Checker, target func(path string) check.Range, to catalog.Minor) (*Route, error) {
	origin, err := findOrigin(files, checker, target, to)
	if err != nil {
		return nil, err
	}
	on := func(minor catalog.Minor) fix.Checker {
		return checker(func(o *check.Options) { o.Target, o.Planned, o.Inspect = origin.target(minor), true, true })
	}
	today, err := fix.Start(files, on(origin.lowest))
	if err != nil {
		return nil, err
	}
	route := &Route{From: origin.lowest, Result: today.Result, Survey: today.Survey, notes: map[identity]Note{}}
	route.Findings, route.Notices = nil, slices.Concat(today.Notices, origin.notices())
	route.add(today.Findings, 0)
	previous := today.Subjects
	for minor := max(origin.lowest+1, catalog.Oldest()); minor <= to; minor++ {
		result, err := on(minor)(files, nil)
		if err != nil {
			return nil, err
		}
		route.add(result.Findings, minor)
		route.add(changedDefaults(previous, result.Subjects), minor)
		route.Panicked, previous = route.Panicked || result.Panicked, result.Subjects
	}
	return route, route.time(today)
}

// add takes the findings that were not there before, or were less grave.
func (r *Route) add(findings []check.Finding, step catalog.Minor) {
	for _, f := range findings {
		id, isNew := identify(f), true
		for other := id; other.level <= rules.Error; other.level++ {
			if note, seen := r.notes[other]; seen && note.Step != step {
				isNew = false
			}
		}
		if isNew {
			// The old default, written out, is what the component has today.
			r.notes[id] = Note{Step: step, Now: step == 0 || f.Rule == ChangedDefault}
			r.Findings = append(r.Findings, f)
		}
	}
}

// time tries the fixes of later findings on today's minor.
func (r *Route) time(today *fix.State) error {
	var changes []*fix.Change
	for _, f := range r.Findings {
		if f.Fix != nil && r.Note(f).Step != 0 {
			if change, err := today.Plan(f); err == nil {
				changes = append(changes, change)
			}
		}
	}
	harmless, err := today.Harmless(changes)
	for change := range harmless {
		r.notes[identify(change.Finding)] = Note{Step: r.Note(change.Finding).Step, Now: true}
	}
	return err
}
