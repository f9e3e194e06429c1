// Package scriptlet holds what the ERB and Puppet front ends share: the
// <% ... %> tags, tokens, and the parts of a parser that both grammars need.
package scriptlet

import (
	"iter"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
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
	// EPP is like Dashes, but <%- and -%> also remove the blanks beside them in the middle of a line.
	EPP
)

// A segment is literal text, or the code in one tag.
type segment struct {
	kind segmentKind
	text source.Text
}

type segmentKind uint8

const (
	literal segmentKind = iota
	statement
	expression
	comment
)

const blanks = " \t"

// segments cuts a template at its tags.
func segments(text source.Text, trim Trim) iter.Seq[segment] {
	return func(yield func(segment) bool) {
		s := text.String()
		plain := func(start, end int) bool {
			// In EPP, %%> stands for %>.
			for at := strings.Index(s[start:end], "%%>"); trim == EPP && at >= 0; at = strings.Index(s[start:end], "%%>") {
				if !yield(segment{literal, text.Slice(start, start+at+1)}) {
					return false
				}
				start += at + 2
			}
			return start == end || yield(segment{literal, text.Slice(start, end)})
		}
		for from, more := 0, true; more; {
			open := from + strings.Index(s[from:], "<%")
			switch {
			case open < from:
				plain(from, len(s))
				return
			case strings.HasPrefix(s[open:], "<%%"):
				more, from = plain(from, open+2), open+3
			default:
				t := readTag(text, open, trim)
				before, after := t.extent(s, from, trim)
				more, from = plain(from, before) && yield(t.segment), after
			}
		}
	}
}

type tag struct {
	segment
	start, end          int
	dashBefore, dashEnd bool
}

func readTag(text source.Text, open int, trim Trim) tag {
	s := text.String()
	t, code := tag{segment: segment{kind: statement}, start: open}, open+2
	if code < len(s) && strings.IndexByte("=#-", s[code]) >= 0 {
		switch s[code] {
		case '=':
			t.kind = expression
		case '#':
			t.kind = comment
		default:
			t.dashBefore = true
		}
		code++
	}
	length := strings.Index(s[code:], "%>")
	switch opening := text.Slice(open, open+2).Span(); {
	case length < 0 && trim == EPP:
		Fail(opening, "this tag is never closed")
	case length < 0:
		panic(&source.Error{Span: opening, Message: "this tag is never closed, so ERB writes its code out as text", Unevaluated: true})
	}
	t.end = code + length + 2
	if t.dashEnd = length > 0 && s[code+length-1] == '-'; t.dashEnd {
		length--
	}
	t.text = text.Slice(code, code+length)
	return t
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
		case t.kind != expression && startsLine:
			return indent, next
		case t.kind == expression && t.dashEnd:
			return start, next
		}
		return start, end
	}
	// ERB treats the end of the previous tag as the start of a line.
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
