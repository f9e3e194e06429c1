package yaml

import (
	"strings"
	"unicode/utf8"
)

// cursor turns the library's lines and columns into offsets. It only moves
// forward, so a document on one long line costs no more than any other.
type cursor struct {
	src          string
	at           int
	line, column int // counted from 0; a column is a character
}

// seek takes a position that is counted from 1.
func (c *cursor) seek(line, column int) int {
	for c.at < len(c.src) && (c.line < line-1 || c.line == line-1 && c.column < column-1) {
		if width := breakWidth(c.src[c.at:]); width > 0 {
			c.at, c.line, c.column = c.at+width, c.line+1, 0
			continue
		}
		_, width := utf8.DecodeRuneInString(c.src[c.at:])
		c.at, c.column = c.at+width, c.column+1
	}
	return c.at
}

// breakWidth returns the length of the YAML line break that s starts with, or 0.
func breakWidth(s string) int {
	if s == "" || s[0] > '\r' && s[0] < utf8.RuneSelf {
		return 0
	}
	for _, lineBreak := range [...]string{"\n", "\r\n", "\r", "\u0085", "\u2028", "\u2029"} {
		if strings.HasPrefix(s, lineBreak) {
			return len(lineBreak)
		}
	}
	return 0
}

// lineEnd returns the offset of the first line break from at on.
func lineEnd(s string, at int) int {
	for at < len(s) && breakWidth(s[at:]) == 0 {
		at++
	}
	return at
}

// nextLine returns the offset after the first line break from at on.
func nextLine(s string, at int) int {
	at = lineEnd(s, at)
	return at + breakWidth(s[at:])
}

// skipBlank returns the first offset from at on that is not white space or comment.
func skipBlank(s string, at int) int {
	for at < len(s) {
		switch {
		case s[at] == '#':
			at = lineEnd(s, at)
		case isSpace(s[at]):
			at++
		default:
			return at
		}
	}
	return at
}

// skipProperties passes the anchor and tag that a node may start with.
func skipProperties(s string, at int) (end, content int) {
	end = at
	for range 2 {
		if at == len(s) || s[at] != '&' && s[at] != '!' {
			break
		}
		stops := " \t\r\n"
		if s[at] == '&' {
			stops += ",[]{}"
		}
		for at < len(s) && strings.IndexByte(stops, s[at]) < 0 {
			at++
		}
		end, at = at, skipBlank(s, at)
	}
	return end, at
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }

// IsBlank reports whether a text holds nothing but white space and comment.
func IsBlank(s string) bool { return skipBlank(s, 0) == len(s) }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
