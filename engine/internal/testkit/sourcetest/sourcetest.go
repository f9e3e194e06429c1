// Package sourcetest helps to test code that reads positioned text.
package sourcetest

import (
	"regexp"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

var marked = regexp.MustCompile(`«(\w+)»`)

// Text returns the content of a new file, with a hole for each «name».
func Text(path, content string) source.Text {
	text := source.NewFile(path, []byte(content)).Text()
	var b source.Builder
	at := 0
	for _, match := range marked.FindAllStringSubmatchIndex(text.String(), -1) {
		b.Write(text.Slice(at, match[0]))
		b.Write(source.Hole(text.String()[match[2]:match[3]], text.Slice(match[0], match[1]).Span()))
		at = match[1]
	}
	b.Write(text.From(at))
	return b.Text()
}

// Strings returns texts as people read them, a hole as ${name}.
func Strings(texts []source.Text) []string {
	var shown []string
	for _, text := range texts {
		shown = append(shown, source.Display(text.String()))
	}
	return shown
}

// Inside fails the test unless each span is nowhere or lies inside its file.
func Inside(tb testing.TB, spans ...source.Span) {
	tb.Helper()
	for _, span := range spans {
		if !span.IsZero() && (span.Start < 0 || span.Start > span.End || span.End > len(span.File.Content)) {
			tb.Fatalf("span %d-%d lies outside %q", span.Start, span.End, span.File.Content)
		}
	}
}
