package step

import (
	"regexp"
	"strings"
)

// posix compiles a basic or an extended regular expression, as GNU sed reads it.
func posix(written string, extended, foldCase bool) *pattern {
	var b strings.Builder
	if b.WriteString("(?s)"); foldCase {
		b.WriteString("(?i)")
	}
	loose, atStart := false, true
	for rest := written; rest != ""; {
		item, length := rest[:1], 1
		// In a basic expression, these characters are operators only after a backslash.
		const swapped = "(){}|+?"
		switch c := rest[0]; {
		case c == '\\' && len(rest) > 1:
			if length = 2; !extended && strings.IndexByte(swapped, rest[1]) >= 0 {
				item = rest[1:2]
			} else {
				item = posixEscape(rest[1])
				loose = loose || isDigit(rest[1])
			}
		case c == '[':
			length = bracketLength(rest)
			item = posixClass(rest[:length])
		case extended:
		case strings.IndexByte(swapped, c) >= 0, c == '*' && atStart, c == '^' && !atStart,
			c == '$' && len(rest) > 1 && !strings.HasPrefix(rest, `$\)`) && !strings.HasPrefix(rest, `$\|`):
			item = `\` + item
		}
		if item == "{" && strings.HasPrefix(rest[length:], ",") {
			item = "{0"
		}
		b.WriteString(item)
		rest, atStart = rest[length:], item == "(" || item == "|" || item == "^"
	}
	p := compile(written, b.String(), loose)
	p.re.Longest()
	return p
}

// posixEscape translates the character after a backslash.
func posixEscape(c byte) string {
	switch {
	case isDigit(c):
		return "(?:.*)"
	case strings.IndexByte("ntrfvsSwWbBx", c) >= 0:
		return `\` + string(c)
	case c == '<' || c == '>':
		return `\b`
	case c == '`':
		return `\A`
	case c == '\'':
		return `\z`
	}
	return regexp.QuoteMeta(string([]byte{c}))
}

// bracketLength returns the length of the bracket expression that a text starts with, or that of the text if it is not closed.
func bracketLength(s string) int {
	at := len(s) - len(strings.TrimPrefix(strings.TrimPrefix(s[1:], "^"), "]"))
	for ; at < len(s) && s[at] != ']'; at++ {
		if strings.HasPrefix(s[at:], "[:") {
			if end := strings.Index(s[at:min(len(s), at+len("[:xdigit:]"))], ":]"); end >= 0 {
				at += end + 1
			}
		}
	}
	return min(at+1, len(s))
}

// posixClass translates a bracket expression, in which a backslash is a character unless it starts \n or \t.
func posixClass(class string) string {
	return strings.NewReplacer(`\n`, `\n`, `\t`, `\t`, `\`, `\\`).Replace(class)
}
