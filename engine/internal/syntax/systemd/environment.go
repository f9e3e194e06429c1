package systemd

import (
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// environment applies an Environment= setting.
func (s *Service) environment(value source.Text) {
	if value.Len() == 0 {
		s.Environment = nil
	}
	// previous is the rest of the line from its last valid assignment on.
	var previous source.Text
	reported := false
	for rest := value; rest.Len() > 0; {
		here := rest
		word, after, fault := nextWord(here, strictEscapes)
		if fault != nil {
			s.drop(fault.Cause, fault.Text, assignedName(here))
			return
		}
		rest = after
		if word, fault = resolve(word); fault != nil {
			s.drop(fault.Cause, fault.Text, assignedName(here))
			continue
		}
		name, given, assigns := word.Cut("=")
		switch {
		case assigns && isName(name.String()) && utf8.ValidString(given.String()):
			s.Environment = append(s.Environment, Variable{Assignment{name, given}, s.at})
			previous = here
		case isUnknown(name.String()) || assigns && !name.Known() && name.String()[0] != '-':
			s.Open = true
		case !reported:
			reported = true
			s.dropWord(word, previous)
		}
	}
}

// dropWord records why a word of Environment= is not an assignment.
func (s *Service) dropWord(word, previous source.Text) {
	switch text := word.String(); {
	case previous.Len() > 0:
		s.drop(Unquoted, previous, assignedName(previous))
	case strings.HasPrefix(strings.TrimPrefix(text, "-"), "/"):
		s.drop(PathAsVariable, word, text)
	default:
		s.drop(BadName, word, assignedName(word))
	}
}

func assignedName(assignment source.Text) string {
	name, _, _ := strings.Cut(assignment.String(), "=")
	return firstWord(strings.Trim(name, `"'`))
}

// unsetEnvironment applies an UnsetEnvironment= setting.
func (s *Service) unsetEnvironment(value source.Text) {
	if value.Len() == 0 {
		s.Unset = nil
	}
	for rest := value; rest.Len() > 0; {
		written, after, fault := nextWord(rest, strictEscapes)
		if fault != nil {
			s.drop(BadUnset, rest, "UnsetEnvironment")
			return
		}
		rest = after
		word, fault := resolve(written)
		name, given, _ := word.Cut("=")
		if fault == nil && (isName(name.String()) && utf8.ValidString(given.String()) || !name.Known() || isUnknown(name.String())) {
			s.Unset = append(s.Unset, word)
		} else {
			s.drop(BadUnset, written, "UnsetEnvironment")
		}
	}
}

// environmentFile applies an EnvironmentFile= setting.
func (s *Service) environmentFile(value source.Text) {
	if value.Len() == 0 {
		s.EnvironmentFiles = nil
		return
	}
	path, fault := resolve(value)
	if fault != nil {
		s.drop(fault.Cause, fault.Text, "EnvironmentFile")
		return
	}
	optional := path.String()[0] == '-'
	if optional {
		path = path.From(1)
	}
	if text := path.String(); text == "" || isRelative(text) {
		s.drop(RelativePath, value, text)
		return
	}
	s.EnvironmentFiles = append(s.EnvironmentFiles, EnvironmentFile{Path: path, Optional: optional, Origin: s.at})
}
