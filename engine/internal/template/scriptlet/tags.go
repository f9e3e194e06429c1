// Package scriptlet holds what the ERB and Puppet front ends share: the
// <% ... %> tags, tokens, and the parts of a parser that both grammars need.
package scriptlet

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/source"
)

// Trim says which white space around a tag is left out of the output.
type Trim uint8

// The trim modes.
const (
	// Dashes is ERB's mode "-", which Puppet uses: <%- eats the indentation
	// before it, and -%> the line end after it.
	Dashes Trim = iota
	// Lines is how Chef renders: a statement alone on its line leaves no line.
	Lines
	// EPP is Dashes, but eats blanks that do not start or end their line too.
	EPP
)

// A Segment is literal text, or the code in one tag.
type Segment struct {
	Kind SegmentKind
	Text source.Text
}

// SegmentKind tells text from the kinds of tag.
type SegmentKind uint8

// The kinds of segment.
const (
	Literal SegmentKind = iota
	Statement
	Expression
	comment
)

const blanks = " \t"

// Split cuts a template at its tags. Comments are left out.
func Split(text source.Text, trim Trim) ([]Segment, *source.Error) {
	var segments []Segment
	literal := func(t source.Text) {
		if t.Len() > 0 {
			segments = append(segments, Segment{Literal, t})
		}
	}
	s := text.String()
	for from := 0; ; {
		open := strings.Index(s[from:], "<%")
		if open < 0 {
			literal(text.From(from))
			return segments, nil
		}
		open += from
		if strings.HasPrefix(s[open:], "<%%") {
			literal(text.Slice(from, open+2))
			from = open + 3
			continue
		}
		t, ok := readTag(text, open)
		if !ok {
			return nil, &source.Error{Span: text.Slice(open, open+2).Span(), Message: "this tag is never closed"}
		}
		before, after := t.extent(s, from, trim)
		literal(text.Slice(from, before))
		if t.Kind != comment {
			segments = append(segments, t.Segment)
		}
		from = after
	}
}

type tag struct {
	Segment
	start, end          int
	dashBefore, dashEnd bool
}

func readTag(text source.Text, open int) (tag, bool) {
	s := text.String()
	t, code := tag{Segment: Segment{Kind: Statement}, start: open}, open+2
	if code < len(s) && strings.IndexByte("=#-", s[code]) >= 0 {
		switch s[code] {
		case '=':
			t.Kind = Expression
		case '#':
			t.Kind = comment
		default:
			t.dashBefore = true
		}
		code++
	}
	length := strings.Index(s[code:], "%>")
	if length < 0 {
		return t, false
	}
	t.end = code + length + 2
	if t.dashEnd = length > 0 && s[code+length-1] == '-'; t.dashEnd {
		length--
	}
	t.Text = text.Slice(code, code+length)
	return t, true
}

// extent returns where the tag starts and ends with the white space that it
// eats. The text before it starts at from.
func (t tag) extent(s string, from int, trim Trim) (start, end int) {
	start, end = t.start, t.end
	indent := from + len(strings.TrimRight(s[from:start], blanks))
	startsLine := indent == 0 || s[indent-1] == '\n'
	padded := len(s) - len(strings.TrimLeft(s[end:], blanks))
	if trim == Lines {
		next := afterLineEnd(s, padded)
		switch {
		case next == padded:
		case t.Kind != Expression && startsLine:
			return indent, next
		case t.Kind == Expression && t.dashEnd:
			return start, next
		}
		return start, end
	}
	// ERB takes the end of the previous tag for the start of a line.
	if t.dashBefore && (trim == EPP || startsLine || indent == from) {
		start = indent
	}
	if t.dashEnd && trim == EPP {
		end = padded
	}
	if t.dashEnd {
		end = afterLineEnd(s, end)
	}
	return start, end
}

func afterLineEnd(s string, at int) int {
	for _, ending := range []string{"\n", "\r\n"} {
		if strings.HasPrefix(s[at:], ending) {
			return at + len(ending)
		}
	}
	return at
}
