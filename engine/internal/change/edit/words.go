package edit

import (
	"errors"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

var errQuoting = errors.New("the new value would need quotes")

// RemoveWords removes neighbouring words of a command line, such as a flag and
// its value, with their list items, separators or continuations.
func RemoveWords(words []source.Text) ([]Splice, error) {
	run, err := extent(words[0])
	if err != nil {
		return nil, err
	}
	c := scan(run)
	for _, word := range words[1:] {
		next, err := extent(word)
		if err != nil {
			return nil, err
		}
		if next.File != run.File || next.Start < run.End || !c.separates(run.End, next.Start) {
			return nil, ErrLayout
		}
		run.End = next.End
	}
	switch item := c.isItem(run); {
	case len(words) > 1 && c.comments(run.Start, run.End) != "" && (!item || c.inFlow(run.Start)):
		// A comment between the words can be kept only if whole lines are removed.
		return nil, ErrLayout
	case item:
		return c.removeItem(run.Start, run.End)
	default:
		return c.removeSpaced(run.Start, run.End), nil
	}
}

// separates reports whether nothing but separators and comments stand between two offsets.
func (c scanner) separates(start, end int) bool {
	for at := c.after(start); at < end; at = c.after(at + 1) {
		if !c.is(at, `\,-`) {
			return false
		}
	}
	return true
}

// isItem reports whether a span is all of an item in a list.
func (c scanner) isItem(span source.Span) bool {
	return c.dashBefore(span.Start) >= 0 && c.endsLine(span.End) || c.inFlow(span.Start) && c.is(c.after(span.End), ",])")
}

// continues reports whether only a continuation follows an offset on its line.
func (c scanner) continues(at int) bool {
	at = c.skip(at, blanks)
	return c.is(at, `\`) && c.is(c.skip(at, `\`), "\r\n")
}

// removeSpaced removes words that white space separates from their neighbours.
func (c scanner) removeSpaced(start, end int) []Splice {
	first, last := c.startsLine(start), c.endsLine(end)
	switch next := c.skip(end, blanks); {
	case first && c.continues(end):
		return []Splice{c.removeLines(start, end)}
	case first && last:
		return c.removeLastLine(start, end)
	case c.is(start-1, "=") && !c.is(next, `-$\`):
		// It is all of a variable's value, and the next assignment needs the space.
		return []Splice{c.remove(start, end)}
	case next > end && !last:
		return []Splice{c.remove(start, next)}
	case first:
		// A closing quote follows, and moves up unless a comment or a tag is in its way.
		if above := c.skipBack(start, " \t\r\n\\"); above > 0 && c.codeEnd(c.lineStart(above)) >= above && !c.endsTag(above) {
			start = above
		}
		return []Splice{c.remove(start, end)}
	case last && c.is(c.before(start), ":"):
		return []Splice{c.replace(start, end, `""`)}
	default:
		return []Splice{c.remove(c.skipBack(start, blanks), end)}
	}
}

func (c scanner) endsTag(at int) bool {
	return strings.HasSuffix(c.s[:at], "%}") || strings.HasSuffix(c.s[:at], "%>") ||
		c.is(at-1, "}") && HasStatements(c.s[max(strings.LastIndexByte(c.s[:at], '{')-1, 0):at])
}

// removeLastLine removes the last line of a continued command, and the backslash on the line before.
func (c scanner) removeLastLine(start, end int) []Splice {
	switch above := c.before(start) + 1; {
	case c.is(above-1, `\`):
		return []Splice{c.remove(c.skipBack(above, " \t\\"), above), c.removeLines(start, end)}
	case c.endsTag(above):
		// The template decides which line comes before this one. Leaving an empty line ends the command whichever it
		// is.
		return []Splice{c.remove(c.lineStart(start), end)}
	default:
		return []Splice{c.removeLines(start, end)}
	}
}

// RemovePart removes one of the comma-separated parts of a value, with a comma.
func RemovePart(part source.Text) ([]Splice, error) {
	if part = part.TrimSpace(); !part.Literal() {
		return nil, ErrNotLiteral
	}
	span := part.Span()
	c := scan(span)
	// A list may be continued after a comma.
	const gap = " \t\r\n\\"
	switch before := c.skipBack(span.Start, gap); {
	case c.is(span.End, ","):
		return unlessTemplateSyntax(c.remove(span.Start, c.skipToPart(span.End+1)))
	case c.is(before-1, ","):
		return unlessTemplateSyntax(c.remove(before-1, span.End))
	}
	// A template may have joined the items of a list.
	if item, err := extent(part); err == nil && c.isItem(item) {
		return c.removeItem(item.Start, item.End)
	}
	return nil, ErrNotLiteral
}

// skipToPart passes the continuation or the spaces after a comma, unless a new word starts there.
func (c scanner) skipToPart(at int) int {
	next := c.skip(at, blanks)
	if c.continues(next) {
		next = c.skip(c.nextLine(next), blanks)
	}
	if c.is(next, "-$\\\r\n") {
		return at
	}
	return next
}

// InsertWord adds a word to a command line before another, laid out as that one is.
func InsertWord(word string, before source.Text) ([]Splice, error) {
	next, err := extent(before)
	if err != nil {
		return nil, err
	}
	if !needsNoQuotes(word) {
		return nil, errQuoting
	}
	c, at := scan(next), next.Start
	if c.is(at, `"'`) {
		word = c.s[at:at+1] + word + c.s[at:at+1]
	}
	newline, below := c.newline(at), c.newline(at)+c.indent(at)
	switch item := c.isItem(next); {
	case item && !c.inFlow(at):
		word += newline + c.s[c.lineStart(at):at]
	case item:
		if !c.is(at, `"'`) && strings.Contains(word, ",") {
			word = flow(word)
		}
		word += "," + c.separator(at)
	case c.startsLine(at) && (c.continues(next.End) || c.is(c.before(at), `\`)):
		word += ` \` + below
	default:
		word += c.separator(at)
	}
	return []Splice{c.insert(at, word)}, nil
}

// separator returns the white space to put before a new neighbour of what is at an offset: a new line with the same
// indentation if that starts its line, and otherwise a space.
func (c scanner) separator(at int) string {
	if c.startsLine(at) {
		return c.newline(at) + c.indent(at)
	}
	return " "
}

// ReplaceValue gives a flag, or a part of its value, another value.
func ReplaceValue(old source.Text, value string) ([]Splice, error) {
	if !old.Literal() {
		return nil, ErrNotLiteral
	}
	span := old.Span()
	c := scan(span)
	switch before := c.skipBack(span.Start, blanks); {
	case before < span.Start && c.is(before-1, ":") || c.isItem(span) && c.is(span.Start-1, " \t[\n"):
		// It is a YAML scalar of its own, which has to stay a string.
		return unlessTemplateSyntax(c.replace(span.Start, span.End, scalar(value, c.inFlow(span.Start))))
	case !needsNoQuotes(value):
		return nil, errQuoting
	}
	return unlessTemplateSyntax(c.replace(span.Start, span.End, value))
}

// AttachValue writes =value after a flag's name.
func AttachValue(name source.Text, value string) ([]Splice, error) {
	if !name.Literal() {
		return nil, ErrNotLiteral
	}
	if !needsNoQuotes(value) {
		return nil, errQuoting
	}
	return []Splice{scan(name.Span()).insert(name.Span().End, "="+value)}, nil
}

// needsNoQuotes reports whether a text can stand in a word, however that is quoted.
func needsNoQuotes(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`\\$#;&|(){}[]", r) })
}
