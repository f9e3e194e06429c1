// Package settings reads .kubevet.yaml, and answers what it says for a path.
// docs/schemas/kubevet.schema.json describes the same format for editors.
package settings

import (
	"cmp"
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/glob"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// Settings is the content of a settings file. The zero value is that of an empty one.
type Settings struct {
	Exclude []string
	// Policies and VarFiles are clean paths within the root.
	Policies, VarFiles []source.Text
	// Vars is a file that holds only the map of variables, or nil.
	Vars *source.File

	scopes []scope // later ones win
	hints  []hint
}

// scope is what holds for some paths.
type scope struct {
	paths    glob.Set // nil for all
	version  catalog.Range
	profiles []source.Text
	rules    []ruleSetting
}

type ruleSetting struct {
	id    source.Text
	off   bool
	level rules.Level // zero keeps the rule's own
}

type hint struct {
	paths            glob.Set
	component        catalog.Component
	install, machine string
}

func (s scope) covers(file string) bool { return s.paths == nil || s.paths.Covers(file) }

func (s scope) rule(id string) (ruleSetting, bool) {
	at := slices.IndexFunc(s.rules, func(r ruleSetting) bool { return r.id.String() == id })
	if at < 0 {
		return ruleSetting{}, false
	}
	return s.rules[at], true
}

func (s scope) hasProfile(name string) bool {
	return slices.ContainsFunc(s.profiles, func(p source.Text) bool { return p.String() == name })
}

// AddProfile turns a profile on for all paths.
func (s *Settings) AddProfile(name string) {
	s.scopes = append(s.scopes, scope{profiles: []source.Text{source.Plain(name)}})
}

// Version returns the target for a file, which is zero if none is set.
func (s *Settings) Version(file string) catalog.Range {
	for _, scope := range slices.Backward(s.scopes) {
		if !scope.version.IsZero() && scope.covers(file) {
			return scope.version
		}
	}
	return catalog.Range{}
}

// Rule reports whether a rule's findings in a file count, and at which level.
// The level is zero if the findings keep their own.
func (s *Settings) Rule(id, profile, file string) (on bool, level rules.Level) {
	on = profile == ""
	for _, scope := range slices.Backward(s.scopes) {
		setting, set := scope.rule(id)
		switch {
		case !set && !scope.hasProfile(profile), !scope.covers(file):
		case set:
			return !setting.off, setting.level
		default:
			on = true
		}
	}
	return on, 0
}

// OnAnywhere reports whether a rule has to run. It cannot be told for one
// component, whose findings may lie in any of its files.
func (s *Settings) OnAnywhere(id, profile string) bool {
	on := profile == ""
	for _, scope := range slices.Backward(s.scopes) {
		if setting, set := scope.rule(id); set && (!setting.off || scope.paths == nil) {
			return !setting.off
		}
		on = on || scope.hasProfile(profile)
	}
	return on
}

// HasHints reports whether [Settings.Hint] can change a place.
func (s *Settings) HasHints() bool { return len(s.hints) > 0 }

// Hint corrects the place of a file.
func (s *Settings) Hint(place model.Place) model.Place {
	for _, hint := range s.hints {
		if !hint.paths.Covers(place.Path) {
			continue
		}
		if hint.component != "" {
			place.Component = hint.component
		}
		if hint.install == "" {
			continue
		}
		place.Install, place.Machine = hint.install, hint.machineOf(place.Path)
		if hint.install[len(hint.install)-1] == '/' {
			place.Install += path.Base(place.Path)
		}
		place.Name = path.Base(place.Install)
	}
	return place
}

// machineOf gives the folder above a file that the hint's machine matches, so
// that "nodes/*" keeps nodes apart. If there is none, the machine is as written.
func (h hint) machineOf(file string) string {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if matches, _ := path.Match(h.machine, folder); matches {
			return folder
		}
	}
	return cmp.Or(h.machine, ".")
}

// CheckNames reports the first rule or profile that is not among those given.
func (s *Settings) CheckNames(ids, profiles []string) error {
	for _, scope := range s.scopes {
		for _, rule := range scope.rules {
			if !slices.Contains(ids, rule.id.String()) {
				return ErrorAt(rule.id.Span(), UnknownRule(rule.id.String(), ids))
			}
		}
		for _, profile := range scope.profiles {
			if !slices.Contains(profiles, profile.String()) {
				return ErrorAt(profile.Span(), unknown("profile", profile.String(), profiles))
			}
		}
	}
	return nil
}
