package step

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// The names of the holes that steps leave.
const (
	wholeFile  = "unfollowed_step"
	editedLine = "edited_line"
	otherLines = yaml.OtherLines
	someValue  = "value"
)

// Lost reports whether a text is that of a file of which nothing is known after a step. If so, it returns the place of
// that step, and what the file held before. Such a text must not be read as the file's content.
func Lost(text source.Text) (at source.Span, before source.Text, lost bool) {
	if !strings.HasPrefix(text.String(), holeText(wholeFile)) {
		return source.Span{}, text, false
	}
	hole, before, _ := text.Cut("\n")
	return hole.Span(), before, true
}

// isWipedOut reports whether steps have blurred all the lines of a text.
func isWipedOut(text source.Text) bool {
	if !strings.Contains(text.String(), holeText(editedLine)) {
		return false
	}
	for line := range skim.ContentLines(text.String()) {
		if strings.Trim(strings.Join(source.Literals(line), ""), " \t\r\n-\\") != "" {
			return false
		}
	}
	return true
}

// OtherLines returns a line that stands for any number of unknown lines.
func OtherLines(at source.Span) source.Text { return terminated(source.Hole(otherLines, at)) }

func holeText(name string) string { return source.Hole(name, source.Span{}).String() }

// structure holds the characters that give a line its shape.
const structure = "\"'[]{}#\\\n"

// wordBreaks end the word that a hole takes the place of.
const wordBreaks = " \t\r,=" + structure

// blur makes some stretches of a line unknown, which are in order: their words if each lies within a value, and otherwise
// the whole line. The result has to go through [settle].
func blur(line source.Text, stretches ...match) source.Text {
	s := line.String()
	// The value starts after the dash of an item, or after the first key or name.
	value := len(s) + 1
	if strings.HasPrefix(s[indentOf(s):], "- ") {
		value = indentOf(s) + len("- ")
	}
	for _, separator := range []string{": ", "="} {
		if at := strings.Index(s, separator); at >= 0 {
			value = min(value, at+len(separator))
		}
	}
	var b source.Builder
	at, last := 0, len(strings.TrimRight(s, "\r\n"))
	for _, stretch := range stretches {
		end := min(stretch[1], last)
		if at > 0 && end <= at {
			continue
		}
		start := at + strings.LastIndexAny(s[at:max(at, min(stretch[0], end))], wordBreaks) + 1
		for end < len(s) && strings.IndexByte(wordBreaks, s[end]) < 0 {
			end++
		}
		if start < value || !isPlainValue(s[start:end]) {
			return blurLine(line)
		}
		b.Write(line.Slice(at, start))
		b.Write(source.Hole(someValue, line.Slice(start, end).Span()))
		at = end
	}
	b.Write(line.From(at))
	return b.Text()
}

// isPlainValue reports whether a hole can stand for a part of a line, and leave the line's shape as it is.
func isPlainValue(s string) bool {
	paired := func(open, end string) bool { return strings.Count(s, open) == strings.Count(s, end) }
	return !strings.ContainsAny(s, "\\\n") && !strings.Contains(s, " #") && !strings.Contains(s+" ", ": ") &&
		strings.Count(s, `"`)%2 == 0 && strings.Count(s, "'")%2 == 0 && paired("[", "]") && paired("{", "}")
}

// difference returns the stretch of a text that another lacks, and whether the other keeps the shape of the line there.
func difference(old, changed string) (stretch match, keepsShape bool) {
	start, kept := common([]byte(old), []byte(changed), func(a, b byte) bool { return a == b })
	// A hole is never cut.
	for at := 0; ; {
		from, to := source.FindHole(old[at:])
		if from < 0 {
			break
		}
		if from, at = at+from, at+to; from < start && start < at {
			start = from
		}
		if end := len(old) - kept; from < end && end < at {
			kept = len(old) - at
		}
	}
	return match{start, len(old) - kept}, !strings.ContainsAny(changed[start:len(changed)-kept], "#\n")
}

// blurLine makes a line unknown, but for its place in the file's structure. The result has to go through [settle].
func blurLine(line source.Text) source.Text {
	s := strings.TrimRight(line.String(), "\r\n")
	if isBlank(s) || strings.HasPrefix(strings.TrimSpace(s), "#") && !strings.ContainsAny(s, ":=") {
		return line
	}
	start, end := indentOf(s), len(strings.TrimSuffix(s, ` \`))
	if strings.HasPrefix(s[start:], "- ") {
		start += len("- ")
	}
	end = max(start, end)
	return source.Concat(line.Slice(0, start), source.Hole(editedLine, line.Slice(start, end).Span()), line.From(end))
}

// settle takes out the lines that belong to a blurred line, which would otherwise seem to belong to the one before it.
func settle(text source.Text) source.Text {
	hole := holeText(editedLine)
	if !strings.Contains(text.String(), hole) {
		return text
	}
	var b source.Builder
	parent, isItem := -1, false
	for _, line := range linesOf(text) {
		s := line.String()
		indent, content := indentOf(s), strings.TrimSpace(s)
		if parent >= 0 && (content == "" || content[0] == '#' || indent > parent || indent == parent && !isItem && strings.HasPrefix(content, "- ")) {
			continue
		}
		b.Write(line)
		if parent, isItem = -1, content == "- "+hole; isItem || content == hole {
			parent = indent
		}
	}
	return b.Text()
}

// either returns a text that stands for both of two, with holes where they differ.
func either(before, after source.Text) source.Text {
	if before.String() == after.String() {
		return before
	}
	old, changed := linesOf(before), linesOf(after)
	if len(old) == len(changed) {
		for i, line := range old {
			if a, b := line.String(), changed[i].String(); a != b {
				if stretch, keepsShape := difference(a, b); keepsShape {
					old[i] = blur(line, stretch)
				} else {
					old[i] = blurLine(line)
				}
			}
		}
		return settle(source.Concat(old...))
	}
	start, kept := common(old, changed, func(a, b source.Text) bool { return a.String() == b.String() })
	stays := map[string]bool{}
	for _, line := range changed[start : len(changed)-kept] {
		stays[line.String()] = true
	}
	was := map[string]bool{}
	for i := start; i < len(old)-kept; i++ {
		if was[old[i].String()] = true; !stays[old[i].String()] {
			old[i] = blurLine(old[i])
		}
	}
	return settle(withGaps(old, changed[start:len(changed)-kept], start, len(old)-kept, was))
}

// withGaps joins lines, with a hole for each new line among those that take the place of lines[start:end].
func withGaps(lines, changed []source.Text, start, end int, was map[string]bool) source.Text {
	parts := slices.Clone(lines[:start])
	for _, line := range changed {
		s := line.String()
		if was[s] {
			for start < end {
				parts, start = append(parts, lines[start]), start+1
				if lines[start-1].String() == s {
					break
				}
			}
			continue
		}
		if n := len(parts); n > 0 {
			parts[n-1] = terminated(parts[n-1])
		}
		if !isBlank(s) {
			parts = append(parts, gapLike(line))
		}
	}
	return source.Concat(append(parts, lines[start:]...)...)
}

// common returns how many items two lists share at their start, and how many of the rest at their end.
func common[T any](a, b []T, equal func(T, T) bool) (start, end int) {
	for start < min(len(a), len(b)) && equal(a[start], b[start]) {
		start++
	}
	for start+end < min(len(a), len(b)) && equal(a[len(a)-1-end], b[len(b)-1-end]) {
		end++
	}
	return start, end
}

// gapLike returns unknown lines that are indented as a text is.
func gapLike(lines source.Text) source.Text {
	return source.Concat(lines.Slice(0, indentOf(lines.String())), OtherLines(lines.Span()))
}
