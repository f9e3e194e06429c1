package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/present/escape"
	"github.com/kubevet/kubevet/rules"
)

// GitHub Actions keeps this many annotations of each level from a step, each of this many characters.
const (
	maxAnnotations     = 10
	maxAnnotationRunes = 4096
)

// writeAnnotations writes the findings that GitHub would drop as plain lines of the log.
func writeAnnotations(w io.Writer, result *engine.Result, o Options) error {
	p := newPrinter(w, o)
	findings := gravestFirst(result.Findings)
	room := map[rules.Level]int{rules.Error: maxAnnotations, rules.Warning: maxAnnotations, rules.Note: maxAnnotations}
	if s := result.Summary; max(s.Errors, s.Warnings, s.Notes) > maxAnnotations {
		room[rules.Note]-- // for the notice that says so
	}
	var rest []engine.Finding
	for _, f := range findings {
		if room[f.Level]--; room[f.Level] >= 0 {
			p.annotation(f)
		} else {
			rest = append(rest, f)
		}
	}
	if len(rest) > 0 {
		p.line("::notice title=kubevet::GitHub shows only %d annotations of each level, so %d of %d findings were cut. The step's log lists them.",
			maxAnnotations, len(rest), len(findings))
	}
	for _, f := range rest {
		p.headline(f)
	}
	return p.Flush()
}

func (p printer) annotation(f engine.Finding) {
	l := f.Location
	file := escapeProperty(escape.Line(p.path(l.Path)))
	properties := fmt.Sprintf("file=%s,line=%d,endLine=%d", file, l.Line, l.EndLine)
	if l.Line == l.EndLine {
		properties += fmt.Sprintf(",col=%d,endColumn=%d", l.Column, l.EndColumn)
	}
	lines := []string{f.Message}
	for _, r := range f.Related[:min(len(f.Related), maxRelatedShown)] {
		lines = append(lines, p.place(r.Location)+": "+r.Message)
	}
	message := shorten(withoutLinks(strings.Join(lines, "\n")), maxAnnotationRunes)
	command := strings.Replace(f.Level.String(), "note", "notice", 1)
	p.line("::%s %s,title=%s::%s", command, properties, escapeProperty(f.Rule), escapeData(message))
}

func escapeData(text string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(text)
}

func escapeProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeData(text))
}

// gravestFirst orders findings for a report that may be cut. Within a level, what
// was not checked comes first, so that it never looks clean.
func gravestFirst(findings []engine.Finding) []engine.Finding {
	rank := func(f engine.Finding) int {
		if f.Rule == engine.UncheckedFile {
			return 0
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(findings), func(a, b engine.Finding) int {
		return cmp.Or(cmp.Compare(b.Level, a.Level), rank(a)-rank(b))
	})
}

// shorten cuts a text to a number of characters.
func shorten(text string, limit int) string {
	const ellipsis = "..."
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-len(ellipsis)]) + ellipsis
	}
	return text
}

// withoutLinks escapes the brackets of a text in which they would make a link
// in Markdown or SARIF. Other texts, such as one about [Service], stay readable.
func withoutLinks(text string) string {
	if !strings.Contains(text, "](") {
		return text
	}
	return escapeBrackets(text)
}

func escapeBrackets(text string) string {
	return strings.NewReplacer(`\`, `\\`, `[`, `\[`, `]`, `\]`).Replace(text)
}
