package fix

import (
	"errors"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/step"
)

var errSteps = errors.New("a step such as sed or lineinfile writes or edits it")

// touchesSteps reports whether the change lies in a step, or in a file that steps edit. A step's text is a program
// with its own quoting, and its patterns rest on the very words that a fix would change.
func (p *planner) touchesSteps() bool {
	return slices.ContainsFunc(p.change.Splices, func(splice edit.Splice) bool {
		edited := func(file *model.File) bool {
			return file.Edited && (file.Text.Uses(splice.Span) || !file.Embedded && file.Path == splice.Span.File.Path)
		}
		in := splice.Span.File
		places := p.survey.steps.Get(in, func() []source.Span { return step.Places(in) })
		return p.Launch.From.Edited || slices.ContainsFunc(p.Files, edited) || slices.ContainsFunc(places, splice.Span.Overlaps)
	})
}
