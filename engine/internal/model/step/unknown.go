package step

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// The names of the holes that steps leave.
const (
	wholeFile  = "unfollowed_step"
	editedLine = "edited_line"
	otherLines = "other_lines"
	someValue  = "value"
)

// Unfollowed returns the text of a file of which nothing is known after the step at a place.
func Unfollowed(at source.Span) source.Text { return terminated(source.Hole(wholeFile, at)) }

// Lost returns the place of the step after which nothing is known of a file.
func Lost(text source.Text) (source.Span, bool) {
	if !strings.HasPrefix(text.String(), holeText(wholeFile)) {
		return source.Span{}, false
	}
	return text.Slice(0, len(holeText(wholeFile))).Span(), true
}

// OtherLines returns a line that stands for any number of unknown lines.
func OtherLines(at source.Span) source.Text { return terminated(source.Hole(otherLines, at)) }

func holeText(name string) string { return source.Hole(name, source.Span{}).String() }

// structure holds the characters that a stretch of a line must lack for a hole to stand for it alone.
const structure = "\"'[]{}#\\\n"

// wordBreaks end the word that a hole takes the place of.
const wordBreaks = " \t\r,=" + structure

// blur makes a stretch of a line unknown: its words if they lie within a value, and otherwise the whole line.
// The result has to go through [settle].
func blur(line source.Text, start, end int) source.Text {
	s := line.String()
	end = min(end, len(strings.TrimRight(s, "\r\n")))
	start = strings.LastIndexAny(s[:min(start, end)], wordBreaks) + 1
	if more := strings.IndexAny(s[end:], wordBreaks); more >= 0 {
		end += more
	} else {
		end = len(s)
	}
	before, stretch := s[:start], s[start:end]
	inValue := strings.Contains(before, ": ") || strings.Contains(before, "=") || strings.HasPrefix(strings.TrimSpace(before)+" ", "- ")
	if !inValue || strings.ContainsAny(stretch, structure) || strings.Contains(stretch+" ", ": ") {
		return blurLine(line)
	}
	return source.Concat(line.Slice(0, start), source.Hole(someValue, line.Slice(start, end).Span()), line.From(end))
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
	if _, lost := Lost(after); lost {
		return after
	}
	old, changed := linesOf(before), linesOf(after)
	if len(old) == len(changed) {
		for i, line := range old {
			if a, b := line.String(), changed[i].String(); a != b {
				start, kept := common([]byte(a), []byte(b), func(x, y byte) bool { return x == y })
				if old[i] = blur(line, start, len(a)-kept); !line.Known() || strings.Contains(b[start:len(b)-kept], "#") {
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
			parts = append(parts, source.Concat(line.Slice(0, indentOf(s)), OtherLines(line.Span())))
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
