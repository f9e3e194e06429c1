package yaml

import (
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// explain turns a syntax fault into an error with a position. The error is Unevaluated if a hole may be its cause.
func (c *converter) explain(fault *syntaxFault) *source.Error {
	at, message := causeOf(c.src, fault)
	// A forbidden character, or a tab on an otherwise empty line, is a fault however the holes are filled.
	certain := fault.encoding || strings.HasPrefix(c.src[at:], "\t") && IsBlank(c.src[lineStart(c.src, at):lineEnd(c.src, at)])
	if !certain && (c.holeNear(at) || fault.scanner && c.holeNear(fault.tokenStart)) {
		return &source.Error{Span: c.spanAt(at), Message: "it is not valid YAML until its placeholders are filled in (" + message + ")", Unevaluated: true}
	}
	return &source.Error{Span: c.spanAt(at), Message: message, Limit: fault.limit}
}

// causeOf returns the offset to blame for a fault, and the message. Where the parser's own message would leave a user
// guessing, it adds the cause.
func causeOf(src string, fault *syntaxFault) (at int, message string) {
	at = fault.at
	if fault.scanner && (at == len(src) || fault.is("could not find expected ':'") || fault.is("unexpected document indicator")) {
		// The fault is the quote that is never closed, or the key without a colon.
		at = fault.tokenStart
	}
	because := func(cause string) string { return fault.problem + ": " + cause }
	glued := strings.LastIndex("\n"+src[:lineEnd(src, at)], "\n"+separator+"#")
	switch rest := src[at:]; {
	case fault.encoding:
		return at, fault.problem
	case glued >= 0 && IsBlank(src[glued+len(separator):max(lineStart(src, at), glued+len(separator))]):
		return glued, because("--- is a separator only with a space before its comment")
	case strings.HasPrefix(rest, "\t") && IsBlank(src[lineStart(src, at):lineEnd(src, at)]):
		return at, because("remove the tab from this line, which has no content")
	case strings.HasPrefix(rest, "\t"):
		return at, because("write spaces in place of the tab")
	case fault.is("unknown escape"):
		return at, because("in double quotes a backslash starts an escape, so double it or remove it")
	case fault.is("alphabetic or numeric") && strings.IndexByte("&*", src[fault.tokenStart]) >= 0:
		return fault.tokenStart, because("the name of an anchor or alias takes only letters, digits, - and _, and a value that starts with & or * needs quotes")
	case fault.is("cannot start any token"):
		return at, because("a value that starts with this character needs quotes")
	case fault.is("expected ',' or") && strings.HasPrefix(rest, "?"):
		return at, because("between brackets, a value with a question mark needs quotes")
	case fault.is("expected node content") && strings.HasPrefix(rest, ":"):
		return at, because("between brackets, a value that starts with a colon needs quotes")
	case fault.is("incompatible YAML"):
		return at, because("remove the %YAML directive")
	}
	return at, fault.problem
}

func lineStart(s string, at int) int { return strings.LastIndexByte(s[:at], '\n') + 1 }

// spanAt returns the word at an offset or, at the end of the text, the last character.
func (c *converter) spanAt(at int) source.Span { return wordAt(c.text, at) }

func wordAt(text source.Text, at int) source.Span {
	s := text.String()
	if content := strings.TrimRight(s, " \t\r\n"); at >= len(content) && !strings.HasPrefix(s[at:], "\t") {
		_, width := utf8.DecodeLastRuneInString(content)
		at = len(content) - width
	}
	end := min(at+1, len(s))
	for end < len(s) && !isSpace(s[end]) {
		end++
	}
	return text.Slice(at, end).Span()
}

// holeNear reports whether the line at an offset, or the line of content
// before it, has a hole outside a comment, or a gap lies beside them.
func (c *converter) holeNear(at int) bool {
	start := lineStart(c.src, at)
	for start > 0 {
		end := start - 1
		start = lineStart(c.src, end)
		if !IsBlank(c.src[start:end]) {
			break
		}
	}
	end := lineEnd(c.src, at)
	for line := range strings.Lines(c.src[start:end]) {
		if source.HasHole(withoutComment(line)) {
			return true
		}
	}
	return c.gaps.within(start-1, skipBlank(c.src, end)) != nil
}

// withoutComment cuts a line at the first # that follows white space and stands outside quotes.
func withoutComment(line string) string {
	for at := 0; at < len(line); at++ {
		switch {
		case line[at] == '"' || line[at] == '\'':
			at = closingQuote(line, at)
		case line[at] == '#' && (at == 0 || isSpace(line[at-1])):
			return line[:at]
		}
	}
	return line
}
