package step

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// pattern is a regular expression of any dialect, as RE2 runs it.
type pattern struct {
	re *regexp.Regexp
	// written is the expression in its own dialect.
	written string
	// loose says that the expression has a part that is unknown, or that RE2 lacks. It then matches wherever the real one may.
	loose bool
	// again is set for a dialect that takes an empty match right after another. It matches after one character.
	again *regexp.Regexp
}

// maxPattern is the length of the longest expression that is compiled.
const maxPattern = 4096

// compile takes an expression that was translated to RE2, in which holes are still holes.
func compile(written, translated string, loose bool) *pattern {
	expression := strings.Join(source.Literals(translated), ".*")
	re, err := regexp.Compile(expression[:min(len(expression), maxPattern)])
	if err != nil || len(expression) > maxPattern {
		return &pattern{re: regexp.MustCompile(".+"), written: written, loose: true}
	}
	return &pattern{re: re, written: written, loose: loose || source.HasHole(written)}
}

// literal returns the pattern that finds a text.
func literal(text string) *pattern {
	parts := source.Literals(text)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return compile(text, strings.Join(parts, ".*"), false)
}

// match holds the start and end of a match, and then those of each group.
type match []int

// find returns up to n matches, or all if n is negative. A hole counts as one character: one that only a wildcard
// matches or, if that gives no match, a digit or a letter. So `port: \d+` finds a port whose number is not known.
func (p *pattern) find(text string, n int) []match {
	if !source.HasHole(text) {
		return p.search(text, n)
	}
	for i, filler := range []string{"\x00", "0", "x"} {
		m := mask(text, filler)
		var found []match
		for _, one := range p.search(m.text, -1) {
			if i == 0 || one[1]-one[0] > 1 {
				found = append(found, m.unmasked(one))
			}
		}
		if n >= 0 {
			found = found[:min(n, len(found))]
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func (p *pattern) search(text string, n int) (found []match) {
	all := p.re.FindAllStringSubmatchIndex(text, n)
	for i, one := range all {
		found = append(found, one)
		if p.again == nil || n >= 0 || one[0] == one[1] || i+1 < len(all) && all[i+1][0] == one[1] {
			continue
		}
		_, width := utf8.DecodeLastRuneInString(text[:one[1]])
		if next := p.again.FindStringSubmatchIndex(text[one[1]-width:]); next != nil && next[1] == width {
			for j, offset := range next {
				if offset >= 0 {
					next[j] = one[1]
				}
			}
			found = append(found, next)
		}
	}
	return found
}

func (p *pattern) matches(text source.Text) bool { return len(p.find(text.String(), 1)) > 0 }

// anchored reports whether a match starts where its line does.
func (p *pattern) anchored() bool {
	start := strings.TrimLeft(strings.TrimPrefix(p.written, "(?m)"), `\(`)
	return strings.HasPrefix(start, "^") || strings.HasPrefix(start, ".*")
}

// masked is a text with one byte for each hole.
type masked struct {
	text string
	// holes has the offset of each hole in text, and hidden how many bytes were taken out up to its end.
	holes, hidden []int
}

func mask(text, filler string) masked {
	var m masked
	var b strings.Builder
	hidden := 0
	for start, end := source.FindHole(text); start >= 0; start, end = source.FindHole(text) {
		b.WriteString(text[:start])
		hidden += end - start - 1
		m.holes, m.hidden = append(m.holes, b.Len()), append(m.hidden, hidden)
		b.WriteString(filler)
		text = text[end:]
	}
	m.text = b.String() + text
	return m
}

func (m masked) unmasked(found match) match {
	found = slices.Clone(found)
	for i, offset := range found {
		if before := sort.SearchInts(m.holes, offset); before > 0 {
			found[i] += m.hidden[before-1]
		}
	}
	return found
}

// mayEndInValue reports whether a match may well leave a part of a value after it: it ends with a sign such as =, or
// with some of an address or a path.
func (p *pattern) mayEndInValue() bool {
	if p.written == "" || strings.ContainsAny(p.written[len(p.written)-1:], `$*+)]"`) {
		return false
	}
	value := p.written[strings.LastIndexAny(p.written, "= ")+1:]
	startsAddress := strings.Trim(value, "0123456789") == "" && strings.Contains(p.written, "address")
	return !isWordByte(p.written[len(p.written)-1]) || startsAddress || strings.ContainsAny(value, "./:") && value != p.written
}
