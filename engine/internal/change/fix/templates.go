package fix

import (
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/mention"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// templateRisk returns an error if the edited text is in a template variable that is also rendered into something other
// than the components.
func (p *planner) templateRisk() error {
	project := p.change.Finding.Grounds.Project
	if project == nil {
		return nil
	}
	for _, place := range p.places() {
		if tracer, traces := project.Project.(template.Tracer); traces {
			if use := tracer.OtherUse(place); !use.IsZero() {
				return fmt.Errorf("%s uses the value too", at(use))
			}
		}
		scope := mention.Project(project)
		if p.hasFile(place.File.Path) {
			scope = mention.File(place.File.Path)
		}
		search := variableSearch{planner: p, scope: scope, seen: map[string]bool{}, lines: map[string]bool{}}
		if _, err := search.follow(place); err != nil {
			return err
		}
		if err := p.lowerLevelRisk(scope, place); err != nil {
			return err
		}
	}
	return nil
}

// variableSearch follows a value through the variables of a project.
type variableSearch struct {
	*planner
	scope mention.Scope
	seen  map[string]bool
	// lines are the lines of the components' templates that print the value.
	lines map[string]bool
}

// follow checks the uses of the innermost variable that a place lies in, and reports whether there is one.
func (s variableSearch) follow(place source.Span) (found bool, err error) {
	for _, name := range s.survey.mentions.Definitions(place) {
		if s.seen[name] {
			return true, nil
		}
		var uses []source.Span
		for _, file := range s.survey.mentions.Holding(s.scope, name) {
			uses = append(uses, s.survey.mentions.Interpolations(file, name)...)
		}
		if len(uses) == 0 {
			continue
		}
		s.seen[name] = true
		for _, use := range uses {
			if err := s.check(use, name); err != nil {
				return true, err
			}
		}
		return true, nil
	}
	return false, nil
}

func (s variableSearch) check(use source.Span, name string) error {
	isUsed := func(file *model.File) bool { return file.Path == use.File.Path }
	if s.hasFile(use.File.Path) || slices.ContainsFunc(s.sharers(), func(other sharer) bool { return slices.ContainsFunc(other.Files, isUsed) }) {
		if s.lines[at(use)] = true; len(s.lines) <= s.startsSharing() {
			return nil
		}
	} else if isYAML(use.File.Path) {
		if copied, err := s.follow(use); copied {
			return err
		}
	}
	return fmt.Errorf("%s uses %s too", at(use), name)
}

// lowerLevelRisk returns an error if another file of the project's values, such as its defaults, gives a removed gate
// the opposite value. That value could take effect once the gate is removed here.
func (p *planner) lowerLevelRisk(scope mention.Scope, place source.Span) error {
	for gate, value := range p.removedGates {
		for _, file := range p.survey.mentions.Holding(scope, gate) {
			for _, other := range p.survey.mentions.Switches(file, gate, !value) {
				if other.File != place.File {
					return fmt.Errorf("%s gives %s the other value, which could take its place", at(other), gate)
				}
			}
		}
	}
	return nil
}
