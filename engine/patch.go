package engine

import (
	"errors"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/fix"
)

var errSecretInPatch = errors.New("a patch would show a secret on its line; --fix makes this change")

// objectToPatch refuses a change that a patch cannot hold without a secret, as a patch has whole lines.
func (p *presenter) objectToPatch(change *fix.Change) error {
	for _, splice := range change.Splices {
		if p.masker.Holds(changedLines(splice.Span, splice.Text)) || p.writesSecret(change, splice.Text) {
			return errSecretInPatch
		}
	}
	return nil
}

// changedLines returns the lines that are no longer the same once a text replaces a span.
func changedLines(span source.Span, text string) source.Span {
	first, before := span.File.Position(span.Start)
	last, beforeEnd := span.File.Position(span.End)
	span.Start = span.File.Line(first).Start
	if endsLine := strings.HasSuffix(before+text, "\n") || before+text == ""; beforeEnd != "" || !endsLine {
		span.End = max(span.End, span.File.Line(last).End)
	}
	return span
}

func (p *presenter) writesSecret(change *fix.Change, text string) bool {
	return p.masker.Message(text, spansOf(change.Finding)...) != text
}

// privateLines returns the numbers of a file's lines that hold a secret, and of those that may.
func (p *presenter) privateLines(file *source.File) (secret, doubtful []int) {
	last, _ := file.Position(len(file.Content))
	for number := 1; number <= last; number++ {
		if line := file.Line(number); p.masker.Holds(line) {
			secret = append(secret, number)
		} else if p.masker.MayHold(line) {
			doubtful = append(doubtful, number)
		}
	}
	return secret, doubtful
}
