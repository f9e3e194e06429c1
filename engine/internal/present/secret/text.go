package secret

import (
	"slices"
	"sort"
	"strings"
)

// stretch is a range of bytes.
type stretch struct{ start, end int }

func (s stretch) of(text string) string { return text[s.start:s.end] }

// merged returns stretches sorted and apart.
func merged(stretches []stretch) []stretch {
	slices.SortFunc(stretches, func(a, b stretch) int { return a.start - b.start })
	var apart []stretch
	for _, s := range stretches {
		if last := len(apart) - 1; last >= 0 && s.start <= apart[last].end {
			apart[last].end = max(apart[last].end, s.end)
		} else if s.start < s.end {
			apart = append(apart, s)
		}
	}
	return apart
}

// joined makes one of the merged stretches that only blanks keep apart, so that a passphrase does not show how many words it has.
func joined(text string, stretches []stretch) []stretch {
	for i := 1; i < len(stretches); i++ {
		if skip(text, stretches[i-1].end, isBlank) >= stretches[i].start {
			stretches[i-1].end = stretches[i].start
		}
	}
	return merged(stretches)
}

// overlapping returns those of some merged stretches that share bytes with a part.
func overlapping(stretches []stretch, part stretch) []stretch {
	first := sort.Search(len(stretches), func(i int) bool { return stretches[i].end > part.start })
	last := sort.Search(len(stretches), func(i int) bool { return stretches[i].start >= part.end })
	return stretches[first:max(first, last):max(first, last)]
}

// byLine cuts stretches at line ends and drops their indentation, so that masking keeps a text's lines.
func byLine(text string, stretches []stretch) []stretch {
	var lines []stretch
	for _, s := range stretches {
		runs(s.of(text), func(c byte) bool { return c != '\n' && c != '\r' }, func(line stretch) {
			if start, end := skip(text, s.start+line.start, isBlank), s.start+line.end; start < end {
				lines = append(lines, stretch{start, end})
			}
		})
	}
	return lines
}

// blank returns a part of the text with some merged stretches masked.
func blank(text string, stretches []stretch, part stretch) string {
	if part.start == part.end {
		return ""
	}
	var b strings.Builder
	for _, s := range overlapping(stretches, part) {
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
	// reach is how many bytes are searched for what belongs to a name, so that a long line costs no more than many short ones.
	reach = 300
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
func runs(text string, test func(byte) bool, visit func(stretch)) {
	for at := 0; at < len(text); at++ {
		if end := skip(text, at, test); end > at {
			visit(stretch{at, end})
			at = end
		}
	}
}

// leadOf returns what stands before an offset on its line, within reach.
func leadOf(text string, at int) string {
	lead := text[max(at-reach, 0):at]
	return lead[strings.LastIndexAny(lead, "\r\n")+1:]
}

// restOf returns what stands from an offset to the end of its line, within reach.
func restOf(text string, at int) string {
	rest := text[at:min(len(text), at+reach)]
	return rest[:skip(rest, 0, noneOf("\r\n"))]
}
