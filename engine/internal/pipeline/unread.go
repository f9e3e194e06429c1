package pipeline

import (
	"cmp"

	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// reportUnread reports the wanted files that do not parse or were not read, and lists those that were.
func (s *fileSet) reportUnread(total *partial) {
	for _, file := range s.contents.Files {
		if file.Ours && s.wants(file.Path) {
			total.addFile(file)
		}
	}
	report := func(finding judge.Finding) {
		if !finding.Span.IsZero() && s.wants(finding.Span.File.Path) {
			total.report(finding)
		}
	}
	for _, broken := range s.contents.Broken {
		report(judge.Unread(broken))
	}
	for _, note := range s.contents.Unchecked {
		report(judge.Unchecked(note.Span, note.Message))
	}
	for _, note := range s.contents.Unevaluated {
		report(judge.Unevaluated(note.Span, note.Message))
	}
}

// addFile lists a file as checked, and reports it if it is damaged or its documents do not parse.
func (p *partial) addFile(file *model.File) {
	p.files = append(p.files, file.Path)
	fault := cmp.Or(file.Damage, file.Broken)
	if fault == nil || fault.Span.IsZero() {
		return
	}
	err := *fault
	if file.Damage == nil && err.IsFault() {
		err.Message = "This is not valid " + file.Reader.Language(file.Text) + ": " + err.Message
	}
	p.report(judge.Unread(&err))
}
