package systemd

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
)

var asVariableName = strings.NewReplacer("$", "", "{", "", "}", "", "-", "_")

// findUnused notes the variables that hold the component's flags and that no command mentions.
func (s *starter) findUnused(component catalog.Component) {
	if s.service.Open || s.uncertainDropIns || len(s.service.Start) == 0 {
		return
	}
	used := map[string]bool{}
	mention := func(text source.Text) {
		for _, r := range systemd.References(text) {
			used[r.Name] = true
		}
	}
	for _, c := range slices.Concat(s.service.Start, s.service.Pre, s.service.Others) {
		for _, word := range c.Args {
			// A variable's name without its dollar sign, or with a dash in it, looks like a placeholder.
			if bare := asVariableName.Replace(source.Display(word.String())); !word.Known() && !isFlag(word) && !s.env.assigned[bare] {
				return // the hole may be a reference
			}
			mention(word)
		}
	}
	for a := range s.env.inForce {
		mention(a.Value)
	}
	for a := range s.env.inForce {
		// A file that is named after neither the component nor the unit may serve other units too.
		fallback := component
		if a.file != nil && stem(a.file.Name) != stem(s.name) {
			fallback = ""
		}
		if name := a.Name.String(); !used[name] && a.owner(fallback) == component && strings.Contains(a.Value.String(), "--") {
			s.remarks.add(unusedVariables, "", name, a.Name, note(s.service.Start[len(s.service.Start)-1].Key, "the command line"))
		}
	}
}

// findOverridden notes flags that are lost because their variable is set again.
func (s *starter) findOverridden() { s.remarks = append(s.remarks, s.env.overridden()...) }

func (e *environment) overridden() remarks {
	var found remarks
	kept := map[string]map[string]bool{}
	for i, a := range e.history {
		name := a.Name.String()
		winner := e.history[e.last[name]]
		cause := overrideCause(a, winner)
		if i == e.last[name] || e.unset[name] || cause == "" || !holdsFlags(a.Assignment) {
			continue
		}
		if kept[name] == nil {
			kept[name] = map[string]bool{"$": strings.Contains(source.Display(winner.Value.String()), "$")}
			for _, flag := range flagNames(winner.Value) {
				kept[name][flag] = true
			}
		}
		if !kept[name]["$"] && slices.ContainsFunc(flagNames(a.Value), func(flag string) bool { return !kept[name][flag] }) {
			found.add(overriddenVariables, cause, name, a.Name, note(winner.Name, "the assignment that wins"))
		}
	}
	return found
}

// overrideCause returns the cause to report for an overridden assignment, or "" if overriding is the usual way to
// replace a default there.
func overrideCause(lost, winner assignment) string {
	switch {
	case lost.file == nil && winner.file != nil:
		if lost.at.File > winner.at.File || winner.Value.Len() == 0 && lost.at.File != winner.at.File {
			return "file"
		}
	case lost.file != winner.file:
	case lost.file != nil || lost.at.File == winner.at.File || lost.at.File > 0 && isKubeadms(lost.Name.String()):
		return "repeated"
	}
	return ""
}

func flagNames(value source.Text) []string {
	var names []string
	for _, word := range systemd.Split(value) {
		if isFlag(word) {
			names = append(names, flagName(word))
		}
	}
	return names
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
