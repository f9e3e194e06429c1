package secret

import (
	"iter"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// These bound the number of maskings of one span.
const (
	maxCuts    = 100
	maxSecrets = 6
)

// Maskings yields the ways in which another release, or a run on other files, might have masked a span. They serve to
// match a finding to a baseline entry that was written then. Each secret is masked, shown, or masked up to its first
// space, in every combination; then each single range is masked by itself. It yields nothing for a span that has
// nothing to do with secrets.
func (m *Masker) Maskings(span source.Span) iter.Seq[string] {
	return func(yield func(string) bool) {
		content, whole := span.File.Content, byteRange{span.Start, span.End}
		hidden := overlapping(m.hidden(span.File), whole)
		if len(hidden) == 0 && !newFinder(span.File, m.names).mentions(possible, lineBefore(content, span.Start)+span.String()) {
			return
		}
		choices := [][]byteRange{nil}
		for i, s := range hidden {
			options := []byteRange{s, {s.start, s.start}, {s.start, min(skip(content, s.start, noneOf(spaces+quotes)), s.end)}}
			if i >= maxSecrets {
				options = options[:1]
			}
			var longer [][]byteRange
			for _, chosen := range choices {
				for _, option := range options {
					longer = append(longer, merged(append([]byteRange{option}, chosen...)))
				}
			}
			choices = longer
		}
		cuts := cutsOf(span)
		for i, start := range cuts {
			for _, end := range cuts[i+1:] {
				choices = append(choices, []byteRange{{start, end}})
			}
		}
		for _, chosen := range choices {
			if !yield(maskRanges(content, chosen, whole)) {
				return
			}
		}
	}
}

// cutsOf returns the first offsets in a span that are not inside a word, and its end.
func cutsOf(span source.Span) []int {
	cuts, text := []int{span.Start}, span.String()
	for at := 1; at < len(text) && len(cuts) < maxCuts; at++ {
		if !isAlnum(text[at-1]) || !isAlnum(text[at]) {
			cuts = append(cuts, span.Start+at)
		}
	}
	return append(cuts, span.Start+len(strings.TrimRight(text, spaces)))
}
