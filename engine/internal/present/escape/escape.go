// Package escape makes text from checked files safe to print, so that it cannot control a terminal or issue commands to
// a CI runner.
package escape

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// legacyCommand starts a workflow command anywhere in a line of a GitHub or Azure log.
const legacyCommand = "##"

// Active reports whether printing a character has side effects: it is a control, a line break, or an invisible mark
// such as those that reorder text.
func Active(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == '\x7f'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Line makes text safe to print within one line of a terminal or a CI log.
// Tabs stay. Escaping twice changes nothing.
func Line(s string) string {
	var b strings.Builder
	done := 0
	for at, r := range s {
		_, size := utf8.DecodeRuneInString(s[at:])
		var escaped string
		switch {
		case r == '\n':
			escaped = `\n`
		case r == '\r':
			escaped = `\r`
		case size == 1 && (r == utf8.RuneError || r != '\t' && Active(r) || OpensCommand(s, at)):
			escaped = fmt.Sprintf(`\x%02x`, s[at])
		case size > 1 && Active(r):
			escaped = fmt.Sprintf(`\u%04x`, r)
		default:
			continue
		}
		b.WriteString(s[done:at])
		b.WriteString(escaped)
		done = at + size
	}
	if done == 0 {
		return s
	}
	return b.String() + s[done:]
}

// OpensCommand reports whether the byte at an offset is the bracket of "##[" or "##vso[".
func OpensCommand(s string, at int) bool {
	return s[at] == '[' && strings.HasSuffix(strings.TrimSuffix(s[:at], "vso"), legacyCommand)
}
