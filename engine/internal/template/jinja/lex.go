package jinja

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/engine/internal/template/eval"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	verbatim
	openPrint
	openBlock
	closeTag
	word
	number
	quoted
	symbol
)

type token struct {
	kind       tokenKind
	start, end int
}

const whitespace = " \t\r\n"

type lexer struct {
	text    source.Text
	s       string
	options Options
	at      int
	tokens  []token
}

// unixLines gives a text the line ends that Jinja reads and writes.
func unixLines(text source.Text) source.Text {
	if !strings.Contains(text.String(), "\r") {
		return text
	}
	var b source.Builder
	for at := strings.IndexByte(text.String(), '\r'); at >= 0; at = strings.IndexByte(text.String(), '\r') {
		b.Write(text.Slice(0, at))
		if !strings.HasPrefix(text.String()[at+1:], "\n") {
			b.WriteFor("\n", text.Slice(at, at+1))
		}
		text = text.From(at + 1)
	}
	b.Write(text)
	return b.Text()
}

// nextTag returns where the first tag or comment starts, or -1.
func nextTag(s string) int {
	for at := 0; ; at++ {
		found := strings.IndexByte(s[at:], '{')
		if at += found; found < 0 || at+1 == len(s) {
			return -1
		}
		if c := s[at+1]; c == '{' || c == '%' || c == '#' {
			return at
		}
	}
}

func lex(text source.Text, options Options) ([]token, *source.Error) {
	l := &lexer{text: text, s: text.String(), options: options}
	for {
		found := nextTag(l.s[l.at:])
		if found < 0 {
			l.emit(verbatim, len(l.s))
			return append(l.tokens, token{endOfFile, len(l.s), len(l.s)}), nil
		}
		start := l.at + found
		l.textBefore(start)
		if !l.tag() {
			if len(l.tokens) > eval.MaxSteps {
				return nil, &source.Error{Span: text.Slice(start, start+2).Span(), Message: "the template has too many tags", Limit: true}
			}
			return nil, &source.Error{Span: text.Slice(start, start+2).Span(), Message: "this " + l.s[start:start+2] + " is never closed"}
		}
	}
}

func (l *lexer) emit(kind tokenKind, end int) {
	if end > l.at {
		l.tokens = append(l.tokens, token{kind, l.at, end})
	}
	l.at = end
}

// textBefore emits the text up to a tag, less the white space that the tag eats.
func (l *lexer) textBefore(tag int) {
	end := tag
	switch rest := l.s[tag+2:]; {
	case strings.HasPrefix(rest, "-"):
		end = l.at + len(strings.TrimRight(l.s[l.at:tag], whitespace))
	case l.options.StripBlocks && l.s[tag+1] != '{' && !strings.HasPrefix(rest, "+"):
		if margin := l.at + len(strings.TrimRight(l.s[l.at:tag], " \t")); margin == 0 || l.s[margin-1] == '\n' {
			end = margin
		}
	}
	l.emit(verbatim, end)
	l.at = tag
}

// skipAfter moves past a tag that ends at end, and past the white space that it eats.
func (l *lexer) skipAfter(end int) {
	rest := l.s[end:]
	switch control := l.s[end-3]; {
	case control == '-':
		rest = strings.TrimLeft(rest, whitespace)
	case l.options.TrimBlocks && l.s[end-2] != '}' && control != '+':
		rest = strings.TrimPrefix(rest, "\n")
	}
	l.at = len(l.s) - len(rest)
}

// tag reads a tag or comment, and reports whether it is closed.
func (l *lexer) tag() bool {
	inside := l.at + 2
	if inside < len(l.s) && (l.s[inside] == '-' || l.s[inside] == '+') {
		inside++
	}
	switch l.s[l.at+1] {
	case '#':
		length := strings.Index(l.s[inside:], "#}")
		if length >= 0 {
			l.skipAfter(inside + length + 2)
		}
		return length >= 0
	case '{':
		l.emit(openPrint, inside)
		return l.code("}}")
	}
	if end, ok := l.bareTag(l.at, "raw"); ok {
		return l.raw(end)
	}
	l.emit(openBlock, inside)
	return l.code("%}")
}

// bareTag reports whether the block tag at start holds just the name, and where it ends.
func (l *lexer) bareTag(start int, name string) (end int, ok bool) {
	rest, named := strings.CutPrefix(strings.TrimLeft(l.s[start+2:], "-+"+whitespace), name)
	rest, closed := strings.CutPrefix(strings.TrimLeft(rest, "-+"+whitespace), "%}")
	return len(l.s) - len(rest), named && closed
}

func (l *lexer) raw(start int) bool {
	if l.at = start; l.s[start-3] == '-' {
		l.skipAfter(start)
	}
	for at := l.at; ; at += 2 {
		found := strings.Index(l.s[at:], "{%")
		if at += found; found < 0 {
			return false
		}
		if end, ok := l.bareTag(at, "endraw"); ok {
			l.textBefore(at)
			l.skipAfter(end)
			return true
		}
	}
}

// code reads the tokens inside a tag.
func (l *lexer) code(closer string) bool {
	for braces := 0; len(l.tokens) <= eval.MaxSteps; {
		rest := strings.TrimLeftFunc(l.s[l.at:], unicode.IsSpace)
		if l.at = len(l.s) - len(rest); rest == "" {
			return false
		}
		tail := rest
		if rest[0] == '-' || rest[0] == '+' && closer == "%}" {
			tail = rest[1:]
		}
		if braces <= 0 && strings.HasPrefix(tail, closer) {
			l.emit(closeTag, len(l.s)-len(tail)+2)
			l.skipAfter(l.at)
			return true
		}
		kind, length := scan(rest, l.s[l.at-1] == '.')
		if length < 0 {
			return false
		}
		if kind == symbol {
			braces += strings.Count(rest[:1], "{") - strings.Count(rest[:1], "}")
		}
		l.emit(kind, l.at+length)
	}
	return false
}

// scan measures the token that s starts with. The length is -1 for a string that never ends.
func scan(s string, afterDot bool) (kind tokenKind, length int) {
	first, _ := utf8.DecodeRuneInString(s)
	switch c := s[0]; {
	case c == '"' || c == '\'':
		for i := 1; i < len(s); i++ {
			if s[i] == c {
				return quoted, i + 1
			}
			if s[i] == '\\' {
				i++
			}
		}
		return quoted, -1
	case isDigit(c):
		length = run(s, isWordByte)
		if !afterDot && length+1 < len(s) && s[length] == '.' && isDigit(s[length+1]) {
			length += 1 + run(s[length+1:], isWordByte)
		}
		return number, length
	case !endsWord(first):
		if length = strings.IndexFunc(s, endsWord); length < 0 {
			length = len(s)
		}
		return word, length
	}
	switch s[:min(2, len(s))] {
	case "==", "!=", "<=", ">=", "//", "**":
		return symbol, 2
	}
	return symbol, 1
}

func run(s string, accept func(byte) bool) (length int) {
	for length < len(s) && accept(s[length]) {
		length++
	}
	return length
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func endsWord(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }
