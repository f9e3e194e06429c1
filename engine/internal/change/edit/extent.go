package edit

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

const reference = `\$+(?:\{\w+\}|\(\w+\)|\w+)`

var (
	// wordGap matches what may be written inside a word without adding characters of its own: continuations, quotes,
	// backslashes and variable references.
	wordGap = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\\+\r?\n[ \t]*|["'\\]|` + reference + `)*$`)
	})
	// wordTail matches the same at the end of a word: references, and an empty pair of quotes.
	wordTail = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + reference + `)*(?:""|'')?`) })
)

// maxWordGap bounds the search for a word's next character.
const maxWordGap = 200

// extent returns the span in which a word is written, including its own quotes and the variable references in it. The
// word's source map covers neither.
func extent(word source.Text) (source.Span, error) {
	if word.Len() == 0 || !word.Slice(0, 1).Literal() {
		return source.Span{}, ErrNotLiteral
	}
	span := word.Slice(0, 1).Span()
	c := scan(span)
	gaps, partlyElsewhere := "", false
	for i := 1; i < word.Len(); i++ {
		switch next := word.Slice(i, i+1).Span(); {
		case next.File == span.File && span.Start <= next.Start && next.Start <= span.End:
			span.End = max(span.End, next.End)
		case next.File == span.File && span.End < next.Start && next.Start < span.End+maxWordGap && wordGap().MatchString(c.s[span.End:next.Start]):
			gaps, span.End = gaps+c.s[span.End:next.Start], next.End
		default:
			partlyElsewhere = true
		}
	}
	if partlyElsewhere && c.is(span.End, `"'`) && c.is(span.End+1, "$") {
		gaps, span.End = gaps+c.s[span.End:span.End+1], span.End+1
	}
	if c.is(span.End, `$"'`) {
		span.End += len(wordTail().FindString(c.s[span.End:]))
	}
	span = c.withQuotes(span, gaps)
	end := c.skip(span.End, `"'`)
	if partlyElsewhere && !strings.Contains(span.String(), "$") || HasTags(span.String()) || end < len(c.s) && !c.is(end, " \t\r\n\\,])};") && !c.startsStatement(end) {
		return source.Span{}, ErrNotLiteral
	}
	return span, nil
}

func (c scanner) startsStatement(at int) bool {
	return c.startsTag(at) && HasStatements(c.s[at:min(at+len("%{else"), len(c.s))])
}

// withQuotes widens a word to the quotes that close inside it or enclose it. Those
// that enclose the whole value of a variable or a key are not the word's.
func (c scanner) withQuotes(word source.Span, gaps string) source.Span {
	for _, quote := range []string{`\"`, `"`, `'`} {
		opens, closes := strings.HasSuffix(c.s[:word.Start], quote), strings.HasPrefix(c.s[word.End:], quote)
		if strings.Count(gaps, quote)%2 == 1 {
			if closes {
				word.End += len(quote)
			} else if opens {
				word.Start -= len(quote)
			}
		}
		gaps = strings.ReplaceAll(gaps, quote, "")
	}
	for _, quote := range []string{`\"`, `"`, `'`} {
		start := word.Start - len(quote)
		if strings.HasSuffix(c.s[:word.Start], quote) && strings.HasPrefix(c.s[word.End:], quote) && !c.startsValue(start) {
			return source.Span{File: word.File, Start: start, End: word.End + len(quote)}
		}
	}
	return word
}

// startsValue reports whether an offset follows NAME=, key: or key =>.
func (c scanner) startsValue(at int) bool {
	before := c.skipBack(at, blanks)
	if !c.is(before-1, "=:>") {
		return false
	}
	// In --flag= "--other", the = is the end of the previous word, and does not start a value.
	start := strings.LastIndexAny(c.s[:before-1], " \t\n\"'=") + 1
	return before == at || !c.is(start, "-")
}
