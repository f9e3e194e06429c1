package jinja

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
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
	s       string
	options Options
	tags    tags
	at      int
	tokens  []token
	// tookLineEnd says that the current tag has eaten the end of the line above it.
	tookLineEnd bool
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

func lex(text source.Text, options Options) ([]token, *source.Error) {
	l := &lexer{s: text.String(), options: options, tags: options.Delimiters.tags()}
	for {
		found, kind := nextTag(l.s[l.at:], l.tags)
		if found < 0 {
			l.emit(verbatim, len(l.s))
			return append(l.tokens, token{endOfFile, len(l.s), len(l.s)}), nil
		}
		start := l.at + found
		l.textBefore(start, kind)
		if !l.tag(kind) {
			opening := text.Slice(start, start+len(l.tags[kind].start))
			if len(l.tokens) > eval.MaxSteps {
				return nil, &source.Error{Span: opening.Span(), Message: "the template has too many tags", Limit: true}
			}
			return nil, &source.Error{Span: opening.Span(), Message: "this " + opening.String() + " is never closed"}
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
func (l *lexer) textBefore(tag int, kind tagKind) {
	end := tag
	switch rest := l.s[tag+len(l.tags[kind].start):]; {
	case strings.HasPrefix(rest, "-"):
		end = l.at + len(strings.TrimRight(l.s[l.at:tag], whitespace))
	case (l.options.StripBlocks || l.options.StripLoneBlocks) && kind != printTag && !strings.HasPrefix(rest, "+"):
		margin := l.at + len(strings.TrimRight(l.s[l.at:tag], " \t"))
		if (margin == 0 || l.s[margin-1] == '\n') && (l.options.StripBlocks || l.endsLine(rest, kind)) {
			end = margin
		}
	}
	l.tookLineEnd = strings.Contains(l.s[end:tag], "\n")
	l.emit(verbatim, end)
	l.at = tag
}

// endsLine reports whether nothing follows a tag on its line. rest starts inside the tag.
func (l *lexer) endsLine(rest string, kind tagKind) bool {
	_, after, _ := strings.Cut(rest, l.tags[kind].end)
	after = strings.TrimLeft(after, " \t\r")
	return after == "" || after[0] == '\n'
}

// skipAfter moves past a tag that ends at end, and past the white space that it eats.
func (l *lexer) skipAfter(end int, kind tagKind) {
	rest := l.s[end:]
	switch control := l.s[end-len(l.tags[kind].end)-1]; {
	case control == '-':
		rest = strings.TrimLeft(rest, whitespace)
	case l.options.StripLoneBlocks && l.tookLineEnd:
	case l.options.TrimBlocks && kind != printTag && control != '+':
		rest = strings.TrimPrefix(rest, "\n")
	}
	l.at = len(l.s) - len(rest)
}

// tag reads a tag or comment, and reports whether it is closed.
func (l *lexer) tag(kind tagKind) bool {
	inside := l.at + len(l.tags[kind].start)
	if inside < len(l.s) && (l.s[inside] == '-' || l.s[inside] == '+') {
		inside++
	}
	switch kind {
	case commentTag:
		length := strings.Index(l.s[inside:], l.tags[kind].end)
		if length >= 0 {
			l.skipAfter(inside+length+len(l.tags[kind].end), kind)
		}
		return length >= 0
	case printTag:
		l.emit(openPrint, inside)
		return l.code(kind)
	}
	if end, ok := l.bareTag(l.at, "raw"); ok {
		return l.raw(end)
	}
	l.emit(openBlock, inside)
	return l.code(kind)
}

// bareTag reports whether the block tag at start holds just the name, and where it ends.
func (l *lexer) bareTag(start int, name string) (end int, ok bool) {
	block := l.tags[blockTag]
	rest, named := strings.CutPrefix(strings.TrimLeft(l.s[start+len(block.start):], "-+"+whitespace), name)
	rest, closed := strings.CutPrefix(strings.TrimLeft(rest, "-+"+whitespace), block.end)
	return len(l.s) - len(rest), named && closed
}

func (l *lexer) raw(start int) bool {
	block := l.tags[blockTag]
	if l.at = start; l.s[start-len(block.end)-1] == '-' {
		l.skipAfter(start, blockTag)
	}
	for at := l.at; ; at += len(block.start) {
		found := strings.Index(l.s[at:], block.start)
		if at += found; found < 0 {
			return false
		}
		if end, ok := l.bareTag(at, "endraw"); ok {
			l.textBefore(at, blockTag)
			l.skipAfter(end, blockTag)
			return true
		}
	}
}

// code reads the tokens inside a tag. The tag cannot end between brackets.
func (l *lexer) code(tag tagKind) bool {
	closer := l.tags[tag].end
	for brackets := 0; len(l.tokens) <= eval.MaxSteps; {
		rest := strings.TrimLeftFunc(l.s[l.at:], unicode.IsSpace)
		if l.at = len(l.s) - len(rest); rest == "" {
			return false
		}
		tail := rest
		if rest[0] == '-' || rest[0] == '+' && tag == blockTag {
			tail = rest[1:]
		}
		if brackets <= 0 && strings.HasPrefix(tail, closer) {
			l.emit(closeTag, len(l.s)-len(tail)+len(closer))
			l.skipAfter(l.at, tag)
			return true
		}
		kind, length := scan(rest, l.s[l.at-1] == '.')
		if length < 0 {
			return false
		}
		if kind == symbol {
			brackets += strings.Count("([{", rest[:1]) - strings.Count(")]}", rest[:1])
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
