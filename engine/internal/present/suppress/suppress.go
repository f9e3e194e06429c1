// Package suppress reads the comments that silence findings:
//
//	# kubevet:ignore RULE[,RULE] reason
package suppress

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

const marker = "kubevet:ignore"

// Comment is one suppression.
type Comment struct {
	// Span runs from the marker to the end of the reason.
	Span  source.Span
	Rules []source.Text
	// First and Last are the lines that it covers. They are 0 if none follows.
	First, Last int
	// Fault says why the comment has no effect, if it has none.
	Fault string
}

// find returns a file's suppressions, in order.
func find(file *source.File) []Comment {
	if !strings.Contains(file.Content, marker) {
		return nil
	}
	lines := file.Text().Split("\n")
	var comments []Comment
	waiting, continued := 0, false // waiting indexes the first comment whose line is still to come
	for i, line := range lines {
		text := strings.TrimSpace(line.String())
		if !isComment(text) {
			if waiting < len(comments) && text != "" {
				last := statementEnd(lines, i, continued)
				for c := waiting; c < len(comments); c++ {
					comments[c].First, comments[c].Last = i+1, last+1
				}
			}
			continued = strings.HasSuffix(text, `\`)
		}
		if comment, ok := parse(line); ok {
			comments = append(comments, comment)
		}
		if !isComment(text) {
			waiting = len(comments)
		}
	}
	return comments
}

// openers start a comment in YAML, units, shell, Jinja, ERB, EPP, Puppet and Go templates.
var (
	openers = []string{"#", ";", "{#", "<%#", "<%-#", "<% #", "<%- #", "/*", "//", "{{/*", "{{- /*"}
	closers = []string{"#}", "%>", "*/"}
)

func isComment(text string) bool {
	for _, opener := range openers {
		if strings.HasPrefix(text, opener) {
			return true
		}
	}
	return false
}

func parse(line source.Text) (Comment, bool) {
	before, after, found := line.Cut(marker)
	lead := strings.TrimRight(before.String(), " \t-+")
	// Prose may mention the marker, but a suppression starts its comment.
	if !found || lead == "" || !strings.ContainsAny(lead[len(lead)-1:], "#;*/") {
		return Comment{}, false
	}
	for _, closer := range closers {
		if inside, _, closed := after.Cut(closer); closed {
			after = inside.Slice(0, len(strings.TrimRight(inside.String(), "-+")))
		}
	}
	comment := Comment{Span: line.Slice(before.Len(), before.Len()+len(marker)+after.Len()).TrimSpace().Span()}
	var reason string
	comment.Rules, reason = splitRules(after.TrimSpace())
	switch {
	case !isComment(strings.TrimSpace(lead)):
		comment.Fault = "it must stand on a line of its own, above the line that it is for"
	case len(comment.Rules) == 0 || !strings.ContainsAny(after.String()[:1], " \t"):
		comment.Fault = "it names no rule; write " + marker + " RULE reason"
	case strings.Trim(reason, " \t-:") == "":
		comment.Fault = "it gives no reason; add one after the rule's id"
	}
	return comment, true
}

// splitRules parts "a,b, c reason" into its rules and its reason.
func splitRules(text source.Text) (rules []source.Text, reason string) {
	for {
		end := strings.IndexAny(text.String()+" ", " \t,:")
		if end > 0 {
			rules = append(rules, text.Slice(0, end))
		}
		if text = text.From(end); !strings.HasPrefix(text.String(), ",") {
			return rules, text.String()
		}
		text = text.From(1).TrimSpace()
	}
}

// Covered returns the lines that a comment covers, and false if it has no effect.
func (c Comment) Covered() (source.Span, bool) {
	if c.Fault != "" || c.First == 0 {
		return source.Span{}, false
	}
	lines := c.Span.File.Line(c.First)
	lines.End = c.Span.File.Line(c.Last).End
	return lines, true
}

// IsWholeLine reports whether the comment ends with its line, so that the line can go.
func (c Comment) IsWholeLine() bool {
	number, _ := c.Span.File.Position(c.Span.Start)
	text := strings.TrimSpace(c.Span.File.Line(number).String())
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, ";") || strings.HasPrefix(text, "//") ||
		slices.ContainsFunc(closers, func(closer string) bool { return strings.Contains(text, closer) })
}

// Code returns some lines without comments, white space and continuations, to compare them across an edit.
func Code(lines string) string {
	var code strings.Builder
	for line := range strings.Lines(lines) {
		if line = strings.TrimSpace(line); !isComment(line) {
			code.WriteString(strings.Join(strings.Fields(strings.TrimSuffix(line, `\`)), ""))
		}
	}
	return code.String()
}
