package fix

import (
	"errors"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/present/suppress"
)

var (
	errComment      = errors.New("a kubevet:ignore comment would cover other lines than it does")
	errMovedComment = errors.New("a kubevet:ignore comment covers it, and would not cover its new place")
)

// keepComments removes each suppression comment whose covered lines are all removed. It fails if any other would no
// longer cover the same code.
func (p *planner) keepComments() error {
	for _, file := range p.editedFiles() {
		old := p.survey.suppressions(file)
		if old == nil {
			continue
		}
		splices := slices.DeleteFunc(slices.Clone(p.change.Splices), func(s edit.Splice) bool { return s.Span.File != file })
		others := slices.DeleteFunc(slices.Clone(p.change.Splices), func(s edit.Splice) bool { return s.Span.File == file })
		var kept []source.Span
		for _, comment := range old.Comments {
			covered, effective := comment.Covered()
			if p.moves && slices.ContainsFunc(splices, func(s edit.Splice) bool { return s.Span.Overlaps(covered) }) {
				p.mayHarm(errMovedComment)
			}
			if edit.Erases(splices, comment.Span) || effective && edit.Erases(splices, covered) && comment.IsWholeLine() {
				splices = edit.WithoutLine(splices, comment.Span)
			} else if effective {
				kept = append(kept, covered)
			}
		}
		splices, err := edit.Tidy(splices)
		if err != nil {
			return err
		}
		if !stillCover(kept, splices) {
			return errComment
		}
		if p.change.Splices, err = edit.Tidy(append(others, splices...)); err != nil {
			return err
		}
	}
	return nil
}

// stillCover reports whether a file's comments, after some splices, cover just what is left of the given spans.
func stillCover(spans []source.Span, splices []edit.Splice) bool {
	var batch edit.Batch
	batch.Add(splices)
	edited := batch.Apply()[0]
	var now []string
	if comments := suppress.Read(edited); comments != nil {
		for _, comment := range comments.Comments {
			if covered, effective := comment.Covered(); effective {
				now = append(now, suppress.Code(covered.String()))
			}
		}
	}
	return slices.EqualFunc(spans, now, func(span source.Span, code string) bool { return suppress.Code(edit.Edited(span, splices)) == code })
}
