package scriptlet

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Quoting says how to read the content of a quoted token.
type Quoting struct {
	// Close ends the content, unless it matches an Open. If it is 0, the end of the text does.
	Open, Close byte
	// Escapes lists pairs: a character that may follow a backslash, and what the two stand for.
	Escapes string
	// Raw says that a backslash is a character like any other.
	Raw bool
	// Continues says that a backslash joins two lines.
	Continues bool
	// Lenient says that the backslash of any other escape is dropped.
	Lenient bool
	// Embedded scans an interpolation, if one starts here.
	Embedded func() []Token
}

// Quoted scans the content of a quoted token, and its closing quote.
func (s *Scanner) Quoted(q Quoting) []Part {
	var parts []Part
	start, text := s.At, &source.Builder{}
	flush := func() {
		if text.Len() > 0 {
			parts, text = append(parts, Part{Text: text.Text()}), &source.Builder{}
		}
	}
	for open := 0; s.At < s.Text.Len(); {
		c := s.Rest()[0]
		if q.Close != 0 && c == q.Close && open == 0 {
			flush()
			s.At++
			return parts
		}
		if c == '\\' && !q.Raw && len(s.Rest()) > 1 {
			s.escape(q, text)
			continue
		}
		if q.Embedded != nil {
			if code := q.Embedded(); code != nil {
				flush()
				s.spend(s.Text.Slice(s.At, s.At).Span())
				parts = append(parts, Part{Code: code})
				continue
			}
		}
		switch c {
		case q.Close:
			open--
		case q.Open:
			open++
		}
		text.Write(s.Take(1))
	}
	if q.Close != 0 {
		Fail(s.Text.Slice(start-1, start).Span(), "this quote is never closed")
	}
	flush()
	return parts
}

func (s *Scanner) escape(q Quoting, text *source.Builder) {
	rest := s.Rest()
	if next := afterLineEnd(rest, 1); q.Continues && next > 1 {
		s.At += next
		return
	}
	written := s.Take(2)
	for i := 0; i < len(q.Escapes); i += 2 {
		if q.Escapes[i] == rest[1] {
			text.WriteFor(q.Escapes[i+1:i+2], written)
			return
		}
	}
	switch {
	case q.Lenient && strings.IndexByte("uxcCM01234567", rest[1]) >= 0:
		text.Write(source.Hole("escape", written.Span()))
	case q.Lenient, rest[1] == q.Close:
		text.WriteFor(rest[1:2], written)
	case rest[1] == '$':
		// The backslash escapes nothing, so an interpolation may follow.
		s.At--
		text.Write(written.Slice(0, 1))
	default:
		text.Write(written)
	}
}
