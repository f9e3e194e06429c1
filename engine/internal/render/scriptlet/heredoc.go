package scriptlet

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Heredoc says how to read a string whose text follows the line that opens it.
type Heredoc struct {
	Quoting
	// Opening is the length of the tag that opens it.
	Opening int
	// Closes reports whether a line ends it.
	Closes func(line string) bool
	// Join puts its text together from the lines before that one.
	Join func(lines []source.Text, closing string) source.Text
}

// AddHeredoc adds a string. Its lines are passed over by [Scanner.EndLine].
func (s *Scanner) AddHeredoc(h Heredoc) {
	start, code := s.At, s.Text
	opening := s.Take(h.Opening)
	end := s.heredocsEnd
	if end <= s.At {
		line, _, _ := strings.Cut(s.Rest(), "\n")
		end = min(s.At+len(line)+1, code.Len())
	}
	var lines []source.Text
	for line := range strings.Lines(code.String()[end:]) {
		if end += len(line); !h.Closes(line) {
			s.spend(opening.Span())
			lines = append(lines, code.Slice(end-len(line), end))
			continue
		}
		leave := s.nest(opening.Span())
		s.Text, s.At, s.heredocsEnd = h.Join(lines, line), 0, 0
		parts := s.Quoted(h.Quoting)
		s.Text, s.At, s.heredocsEnd = code, start+h.Opening, end
		leave()
		s.AddSince(start, String, parts)
		return
	}
	Fail(opening.Span(), "this heredoc is never closed")
}

// EndLine must be called after a line end is consumed. It skips the bodies of the heredocs that the line opened.
func (s *Scanner) EndLine() { s.At, s.heredocsEnd = max(s.At, s.heredocsEnd), 0 }

// Dedent joins lines without a margin. A line that lacks it is kept whole.
func Dedent(lines []source.Text, margin string) source.Text {
	var b source.Builder
	for _, line := range lines {
		b.Write(line.From(line.Len() - len(strings.TrimPrefix(line.String(), margin))))
	}
	return b.Text()
}
