package secret

import (
	"slices"
	"sort"
	"strings"
)

// byteRange is a range of offsets in a text.
type byteRange struct{ start, end int }

func (s byteRange) of(text string) string { return text[s.start:s.end] }

// merged sorts ranges, and merges those that overlap or touch.
func merged(ranges []byteRange) []byteRange {
	slices.SortFunc(ranges, func(a, b byteRange) int { return a.start - b.start })
	var apart []byteRange
	for _, s := range ranges {
		if last := len(apart) - 1; last >= 0 && s.start <= apart[last].end {
			apart[last].end = max(apart[last].end, s.end)
		} else if s.start < s.end {
			apart = append(apart, s)
		}
	}
	return apart
}

// mergedAcrossBlanks also merges ranges that only blanks separate, so that a masked passphrase does not show how many
// words it has.
func mergedAcrossBlanks(text string, ranges []byteRange) []byteRange {
	for i := 1; i < len(ranges); i++ {
		if skip(text, ranges[i-1].end, isBlank) >= ranges[i].start {
			ranges[i-1].end = ranges[i].start
		}
	}
	return merged(ranges)
}

// overlapping returns those of some merged ranges that share bytes with a part.
func overlapping(ranges []byteRange, part byteRange) []byteRange {
	first := sort.Search(len(ranges), func(i int) bool { return ranges[i].end > part.start })
	last := sort.Search(len(ranges), func(i int) bool { return ranges[i].start >= part.end })
	return ranges[first:max(first, last):max(first, last)]
}

// byLine cuts ranges at line ends and drops their indentation, so that masking keeps a text's lines.
func byLine(text string, ranges []byteRange) []byteRange {
	var lines []byteRange
	for _, s := range ranges {
		runs(s.of(text), func(c byte) bool { return c != '\n' && c != '\r' }, func(line byteRange) {
			if start, end := skip(text, s.start+line.start, isBlank), s.start+line.end; start < end {
				lines = append(lines, byteRange{start, end})
			}
		})
	}
	return lines
}

// maskRanges returns a part of the text with some merged ranges masked.
func maskRanges(text string, ranges []byteRange, part byteRange) string {
	if part.start == part.end {
		return ""
	}
	var b strings.Builder
	for _, s := range overlapping(ranges, part) {
		b.WriteString(text[part.start:max(s.start, part.start)])
		b.WriteString(Mask)
		part.start = min(s.end, part.end)
	}
	return b.String() + part.of(text)
}

const (
	digits = "0123456789"
	quotes = `"'`
	spaces = " \t\r\n"
	// searchWindow is how many bytes are searched for what belongs to a name, so that a long line costs no more than
	// many short ones.
	searchWindow = 300
)

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool   { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool    { return isDigit(c) || isLetter(c) }
func inVariable(c byte) bool { return isAlnum(c) || c == '_' }
func inName(c byte) bool     { return inVariable(c) || c == '-' }
func inPath(c byte) bool     { return inName(c) || c == '/' }
func inBase64(c byte) bool   { return isAlnum(c) || c == '+' || c == '/' }
func isBlank(c byte) bool    { return c == ' ' || c == '\t' }

func oneOf(set string) func(byte) bool {
	return func(c byte) bool { return strings.IndexByte(set, c) >= 0 }
}

func noneOf(set string) func(byte) bool {
	return func(c byte) bool { return strings.IndexByte(set, c) < 0 }
}

// skip returns the offset of the first byte from at on that fails the test.
func skip(text string, at int, test func(byte) bool) int {
	for at < len(text) && test(text[at]) {
		at++
	}
	return at
}

// runs calls visit with each longest run of bytes that pass the test.
func runs(text string, test func(byte) bool, visit func(byteRange)) {
	for at := 0; at < len(text); at++ {
		if end := skip(text, at, test); end > at {
			visit(byteRange{at, end})
			at = end
		}
	}
}

// lineBefore returns what precedes an offset on its line, up to searchWindow bytes.
func lineBefore(text string, at int) string {
	lead := text[max(at-searchWindow, 0):at]
	return lead[strings.LastIndexAny(lead, "\r\n")+1:]
}

// lineFrom returns the text from an offset to the end of its line, up to searchWindow bytes.
func lineFrom(text string, at int) string {
	rest := text[at:min(len(text), at+searchWindow)]
	return rest[:skip(rest, 0, noneOf("\r\n"))]
}
