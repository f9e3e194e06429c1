package pipeline

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// reportFiles reports the files that do not parse or were not read, and lists those that were.
func (s scene) reportFiles(total *tally) {
	for _, file := range s.set.Files {
		if file.Ours && s.wants(file) {
			total.files = append(total.files, file.Path)
			total.brokenYAML(file)
		}
	}
	wanted := func(span source.Span) bool {
		return !span.IsZero() && s.wants(&model.File{Place: model.Place{Path: span.File.Path}})
	}
	for _, broken := range s.set.Broken {
		if wanted(broken.Span) {
			total.broken(broken)
		}
	}
	for _, note := range s.set.Unchecked {
		if wanted(note.Span) {
			total.unchecked(note.Span, note.Message)
		}
	}
	for _, note := range s.set.Unevaluated {
		if wanted(note.Span) {
			total.notEvaluated(note.Span, note.Message)
		}
	}
}

// brokenYAML reports a file that is damaged, or whose documents do not parse.
func (t *tally) brokenYAML(file *model.File) {
	if file.Damage != nil {
		t.broken(file.Damage)
		return
	}
	if file.Broken == nil {
		return
	}
	err := *file.Broken
	if err.IsFault() {
		err.Message = "This is not valid " + file.Reader.Language(file.Text) + ": " + err.Message
	}
	t.broken(&err)
}

// broken reports why a text was not read.
func (t *tally) broken(err *source.Error) {
	switch {
	case err.Span.IsZero():
	case err.Limit:
		t.unchecked(err.Span, err.Message)
	case err.Unevaluated:
		t.notEvaluated(err.Span, err.Message)
	default:
		t.report(Finding{Rule: SyntaxError, Level: rules.Error, Message: sentence(err.Message), Span: err.Span})
	}
}

// notEvaluated reports a text that depends on something that kubevet does not evaluate. Nothing need be wrong with it.
func (t *tally) notEvaluated(span source.Span, reason string) {
	t.report(Finding{Rule: UncheckedFile, Level: rules.Warning, Span: span, Message: "This file was not checked: " + sentenceEnd(reason)})
}
