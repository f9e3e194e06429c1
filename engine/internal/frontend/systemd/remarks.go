package systemd

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
)

// The kinds of remark. docs/facts.md lists their causes.
const (
	refusedUnits        = "refusedUnits"
	unreadFiles         = "unreadFiles"
	ignoredLines        = "ignoredLines"
	droppedAssignments  = "droppedAssignments"
	unusedVariables     = "unusedVariables"
	overriddenVariables = "overriddenVariables"
	misreadWords        = "misreadWords"
	strayWords          = "strayWords"
)

type remarks []model.Remark

// add notes something about a text, which becomes the remark's value.
func (r *remarks) add(kind, cause, name string, text source.Text, related ...source.Note) {
	*r = append(*r, model.Remark{Kind: kind, Cause: cause, Name: name, Value: text.String(), Span: text.Span(), Related: related})
}

func (r *remarks) addAs(kind string, fault systemd.Fault) {
	r.add(kind, string(fault.Cause), fault.Name, fault.Text)
}

// addFaults notes what systemd drops while it reads on.
func (r *remarks) addFaults(faults []systemd.Fault) {
	for _, fault := range faults {
		switch fault.Cause {
		case systemd.NoSection, systemd.WrongSection, systemd.MisspeltKey, systemd.LostFlags, systemd.Swallowed, systemd.RelativePath,
			systemd.BadProgram, systemd.BadUnset:
			r.addAs(ignoredLines, fault)
		default:
			r.addAs(droppedAssignments, fault)
		}
	}
}

func note(text source.Text, message string) source.Note {
	return source.Note{Span: text.Span(), Message: message}
}

// opening returns a file's first line that is not empty.
func opening(file *model.File) source.Text {
	first, _, _ := file.Text.TrimSpace().Cut("\n")
	return first.TrimSpace()
}
