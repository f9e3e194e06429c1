package systemd

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
)

// findOverwritten notes each variable that the command expands, and whose assignment a step has written another over.
// The source map shows that: the assignment is in the file that a person edits, but not in the unit that is left.
func (s *starter) findOverwritten() {
	// A unit has only a few such variables, and each is looked for in whole files.
	const most = 8
	seen := map[string]bool{}
	command := s.service.Start[len(s.service.Start)-1]
	for _, word := range command.Args {
		for _, r := range systemd.References(word) {
			if _, defined := s.env.values[r.Name]; !defined && !seen[r.Name] && len(seen) < most && namesFlags(r.Name) && !r.Span().IsZero() {
				seen[r.Name] = true
				s.findOverwrittenVariable(r, command.File)
			}
		}
	}
}

func (s *starter) findOverwrittenVariable(r systemd.Reference, index int) {
	unit, written := s.files[index], r.Span().File
	// A step that mentions the variable means to take it out.
	at := strings.Index(written.Content, r.Name+"=")
	if at < 0 || strings.Count(written.Content, r.Name) != 2 {
		return
	}
	lost := written.Text().Slice(at, at+len(r.Name))
	_, before := written.Position(at)
	if !strings.HasPrefix(strings.TrimSpace(before), "Environment=") || unit.Text.Uses(lost.Span()) {
		return
	}
	// A template may have left the line out by itself.
	if statements, _ := placeholder.ControlFlow(written.Text()); statements > 0 && !unit.Edited {
		return
	}
	winner := slices.IndexFunc(s.env.history, func(a assignment) bool {
		from := a.Name.Span()
		if a.file != nil || a.at.File != index || from.IsZero() {
			return false
		}
		return from.File != written && !strings.Contains(from.File.Content, r.Name) || from.File == written && unit.Edited && from.Start > r.Span().Start
	})
	if winner >= 0 {
		s.remarks.add(overriddenVariables, "step", r.Name, lost, note(s.env.history[winner].Name, "the line that a step puts in"))
	}
}
