package systemd

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/rules/suggest"
)

// Service is what a unit and its drop-ins say about a service's command line.
// The zero value has read nothing.
type Service struct {
	Type string
	// Start holds the ExecStart= commands in force, and Replaced those that an
	// empty ExecStart= took back.
	Start, Replaced []Command
	// Reset is the last empty ExecStart=.
	Reset source.Text
	// Pre holds the ExecStartPre= commands, and Others those of every other Exec setting.
	Pre, Others      []Command
	Environment      []Variable
	EnvironmentFiles []EnvironmentFile
	// Unset holds the words of UnsetEnvironment=, each NAME or NAME=value. They apply after all assignments.
	Unset  []source.Text
	Faults []Fault
	// Open says that a hole stands for whole settings or assignments.
	Open bool

	at Origin
}

// Origin places a setting in the order in which systemd reads them.
type Origin struct {
	// File counts the calls of [Service.Read], from 0.
	File int
	Line int
}

// Variable is an assignment in Environment=.
type Variable struct {
	Assignment
	Origin
}

// EnvironmentFile is an EnvironmentFile= setting.
type EnvironmentFile struct {
	Path     source.Text
	Optional bool
	Origin
}

// Read applies the unit, or the next drop-in. It returns the fault, if any, at
// which systemd stops reading the file. That refuses a unit, but not a drop-in.
func (s *Service) Read(text source.Text) *Fault {
	defer func() { s.at.File++ }()
	var section source.Text
	for l := range lines(text) {
		s.at.Line++
		content := l.String()
		switch {
		case !utf8.ValidString(content):
			return &Fault{Cause: BadEncoding, Text: l.Text}
		case isUnknown(content):
			s.Open = true
			if section.Len() == 0 {
				section = source.Plain("[Service]")
			}
		case content[0] == '[':
			if !strings.HasSuffix(content, "]") || !isSafe(content) {
				return &Fault{Cause: BadHeader, Text: l.Text}
			}
			section = l.Text
		default:
			if fault := s.setting(section, l); fault != nil {
				return fault
			}
		}
	}
	return nil
}

func (s *Service) setting(section source.Text, l line) *Fault {
	key, value, assigns := l.Cut("=")
	key, value = trim(key), trim(value)
	name := key.String()
	if name != "ExecStart" {
		for _, lost := range l.swallowed {
			if lostKey, _, _ := lost.Cut("="); !strings.HasPrefix(name, "Environment") || isKey(lostKey.String()) || lostKey.String() == "Restart" {
				s.drop(Swallowed, lost, lostKey.String())
			}
		}
	}
	switch inService := section.String() == "[Service]" || !section.Known(); {
	case strings.HasPrefix(name, "-") || strings.HasPrefix(name, "$"):
		s.drop(LostFlags, l.Text, firstWord(name))
	case !assigns:
	case inService:
		return s.apply(key, value)
	case isKey(name) && section.Len() == 0:
		s.drop(NoSection, key, name)
	case isKey(name):
		s.drop(WrongSection, key, name)
	}
	return nil
}

func (s *Service) apply(key, value source.Text) *Fault {
	switch name := key.String(); name {
	case "Type":
		s.Type = value.String()
	case "ExecStart":
		if value.Len() == 0 {
			s.Replaced, s.Reset = append(s.Replaced, s.Start...), key
		}
		return s.commands(&s.Start, key, value)
	case "ExecStartPre":
		return s.commands(&s.Pre, key, value)
	case "ExecStartPost", "ExecCondition", "ExecReload", "ExecStop", "ExecStopPost":
		if value.Len() > 0 {
			return s.commands(&s.Others, key, value)
		}
	case "Environment":
		s.environment(value)
	case "EnvironmentFile":
		s.environmentFile(value)
	case "UnsetEnvironment":
		s.unsetEnvironment(value)
	default:
		if meant, _ := suggest.Within(2, name, keys[:]); meant != "" {
			s.drop(MisspeltKey, key, meant)
		} else if isName(name) && name == strings.ToUpper(name) {
			s.drop(BareVariable, key, name)
		}
	}
	return nil
}

func (s *Service) drop(cause Cause, text source.Text, name string) {
	s.Faults = append(s.Faults, Fault{Cause: cause, Text: text, Name: name})
}

// keys are the settings that make the command line.
var keys = [...]string{"ExecStart", "Environment", "EnvironmentFile", "UnsetEnvironment"}

func isKey(name string) bool { return slices.Contains(keys[:], name) }

func firstWord(s string) string {
	if end := strings.IndexAny(s, whitespace); end >= 0 {
		return s[:end]
	}
	return s
}

// isSafe reports whether s is free of quotes, backslashes and control characters.
func isSafe(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r == 0x7f || r == '"' || r == '\'' || r == '\\' })
}
