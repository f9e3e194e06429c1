package terraform

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// marks holds the bytes of files that some texts were made from.
type marks map[*source.File][]bool

func (m marks) add(text source.Text) {
	for span := range text.Sources {
		m.addSpan(span)
	}
}

func (m marks) addSpan(span source.Span) {
	if m[span.File] == nil {
		m[span.File] = make([]bool, len(span.File.Content))
	}
	for at := span.Start; at < span.End; at++ {
		m[span.File][at] = true
	}
}

func (m marks) hasSomeOf(span source.Span) bool {
	return m[span.File] != nil && slices.Contains(m[span.File][span.Start:span.End], true)
}

func (m marks) hasAnyOf(file *source.File) bool { return m[file] != nil }

func (m marks) hasPartOf(text source.Text) bool {
	return slices.ContainsFunc(slices.Collect(text.Sources), m.hasSomeOf)
}

// hasAll reports whether the marks have each stretch of a text that matters.
func (m marks) hasAll(text source.Text, matters func(string) bool) bool {
	for span := range text.Sources {
		marked, start := m[span.File], span.Start
		for at := span.Start; at <= span.End; at++ {
			if at < span.End && (marked == nil || !marked[at]) {
				continue
			}
			if start < at && matters(span.File.Content[start:at]) {
				return false
			}
			start = at + 1
		}
	}
	return true
}
