package edit

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Edited returns the text of a span after some splices of its file, which must have been through [Tidy]. Text inserted
// at either end is included, unless it is on other lines.
func Edited(span source.Span, splices []Splice) string {
	var text strings.Builder
	done := span.Start
	for _, s := range splices {
		if !s.Span.Overlaps(span) || s.Span.Start == span.End && strings.ContainsAny(s.Text[:min(1, len(s.Text))], "\r\n") {
			continue
		}
		text.WriteString(span.File.Content[done:max(done, s.Span.Start)] + s.Text)
		done = min(s.Span.End, span.End)
	}
	return text.String() + span.File.Content[done:span.End]
}

// Erases reports whether one of some splices takes away the lines that a span lies on, and leaves at most their comments.
func Erases(splices []Splice, span source.Span) bool {
	start := scan(span).lineStart(span.Start)
	return slices.ContainsFunc(splices, func(s Splice) bool {
		for line := range strings.Lines(s.Text) {
			if !strings.HasPrefix(strings.TrimSpace(line), "#") {
				return false
			}
		}
		return s.Span.Start <= start && span.End <= s.Span.End
	})
}

// WithoutLine extends some splices so that they also remove a comment's line, even if one of them was written to keep
// it.
func WithoutLine(splices []Splice, comment source.Span) []Splice {
	c := scan(comment)
	line := c.remove(c.lineStart(comment.Start), c.nextLine(comment.End))
	splices = slices.Clone(splices)
	for i, s := range splices {
		switch {
		case s.Span.Start <= comment.Start && comment.End <= s.Span.End:
			kept := slices.DeleteFunc(slices.Collect(strings.Lines(s.Text)), func(line string) bool { return strings.Contains(line, comment.String()) })
			splices[i].Text = strings.Join(kept, "")
			return splices
		case s.Span.Overlaps(line.Span) && s.Span.End == len(c.s) && line.Span.Start > 0:
			// The file has no final line end, and is not to get one.
			splices[i].Span.Start = line.Span.Start - len(c.newline(line.Span.Start))
			return splices
		}
	}
	return append(splices, line)
}
