// Package excerpt turns spans into what reports show of them: positions, short
// masked snippets and line hashes.
package excerpt

import (
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/present/escape"
	"github.com/kubevet/kubevet/engine/internal/present/secret"
)

const (
	// maxContext and maxText are how many bytes a snippet has beside its span, and of it.
	maxContext = 80
	maxText    = 160
	ellipsis   = "..."
	// countEvery is the distance between stored character counts.
	countEvery = 1024
)

// Maker makes excerpts. Each costs the same however long its line is. It is not
// safe for concurrent use.
type Maker struct {
	masker *secret.Masker
	counts map[*source.File][]int
	hashes map[*source.File][]string
}

// NewMaker returns a maker for the files that the masker knows.
func NewMaker(masker *secret.Masker) *Maker {
	return &Maker{masker: masker, counts: map[*source.File][]int{}, hashes: map[*source.File][]string{}}
}

// Position returns the line and column of an offset, counted from 1 and in code points.
func (m *Maker) Position(file *source.File, offset int) (line, column int) {
	line, before := file.Position(offset)
	if len(before) < countEvery {
		return line, characters(before) + 1
	}
	return line, m.charactersBefore(file, offset) - m.charactersBefore(file, offset-len(before)) + 1
}

func (m *Maker) charactersBefore(file *source.File, offset int) int {
	counts := m.counts[file]
	if counts == nil {
		counts = []int{0}
		for end := countEvery; end <= len(file.Content); end += countEvery {
			counts = append(counts, counts[len(counts)-1]+characters(file.Content[end-countEvery:end]))
		}
		m.counts[file] = counts
	}
	return counts[offset/countEvery] + characters(file.Content[offset-offset%countEvery:offset])
}

// characters counts the bytes that start a UTF-8 sequence, so that a text may be cut anywhere and counted in parts.
func characters(text string) int {
	count := 0
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}

// Trim drops the line ends at the end of a span, so that its last line is one with text.
func Trim(span source.Span) source.Span {
	span.End = span.Start + len(strings.TrimRight(span.String(), "\r\n"))
	return span
}

// Snippet returns a span's first line in three parts, shortened, masked and escaped.
func (m *Maker) Snippet(span source.Span) (before, text, after string) {
	_, lead := span.File.Position(span.Start)
	left := source.Span{File: span.File, Start: span.Start - min(len(lead), maxContext), End: span.Start}
	for left.Start < left.End && !utf8.RuneStart(span.File.Content[left.Start]) {
		left.Start++
	}
	if before = escape.Line(m.masker.Beside(left, span)); len(lead) > maxContext {
		before = ellipsis + before
	}
	middle, cut := firstLine(span, maxText)
	if cut {
		return before, m.show(middle) + ellipsis, ""
	}
	right, cut := firstLine(source.Span{File: span.File, Start: middle.End, End: len(span.File.Content)}, maxContext)
	if after = escape.Line(m.masker.Beside(right, span)); cut {
		after = strings.TrimSuffix(after, ellipsis) + ellipsis
	}
	// A secret that the span cuts is shown as one mask.
	if text = m.show(middle); text == secret.Mask {
		before, after = strings.TrimSuffix(before, secret.Mask), strings.TrimPrefix(after, secret.Mask)
	}
	// The three parts are printed side by side, so they are escaped together: a CI command could straddle two of them.
	return before, escape.Line(before + text)[len(before):], escape.Line(before + text + after)[len(escape.Line(before+text)):]
}

func (m *Maker) show(span source.Span) string { return escape.Line(m.masker.Span(span)) }

// firstLine shortens a span to its first line, and to a number of bytes.
func firstLine(span source.Span, limit int) (short source.Span, cut bool) {
	text := span.String()
	line, _, _ := strings.Cut(text[:min(len(text), limit+1)], "\n")
	if cut = len(line) > limit; cut {
		for limit > 0 && !utf8.RuneStart(line[limit]) {
			limit--
		}
		line = line[:limit]
	}
	span.End = span.Start + len(strings.TrimSuffix(line, "\r"))
	return span, cut
}
