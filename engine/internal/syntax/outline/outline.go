// Package outline reads a text as lines that are indented under each other. It goes by indentation
// alone, so it serves for YAML with or without template tags, JSON, HCL, Puppet and scripts.
package outline

import (
	"iter"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Line is a line without its comment and the white space at its end.
type Line struct {
	source.Text
	// Outer are the lines that it is indented under, the outermost first. They are valid until the next line is yielded.
	Outer []source.Text
}

// Lines yields the lines that hold more than a comment.
func Lines(text source.Text) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var outer []source.Text
		var depths []int
		for line := range withoutComments(text) {
			content := strings.TrimLeft(line.String(), " \t")
			// A list need not be indented under its key.
			depth := 2 * (line.Len() - len(content))
			if strings.HasPrefix(content, "- ") {
				depth++
			}
			isTag := strings.HasPrefix(content, "{%") || strings.HasPrefix(content, "<%")
			for !isTag && len(depths) > 0 && depths[len(depths)-1] >= depth {
				outer, depths = outer[:len(outer)-1], depths[:len(depths)-1]
			}
			if !yield(Line{line, outer}) {
				return
			}
			if !isTag {
				outer, depths = append(outer, line), append(depths, depth)
			}
		}
	}
}

func withoutComments(text source.Text) iter.Seq[source.Text] {
	return func(yield func(source.Text) bool) {
		// Lines that start before commentEnd lie in a comment of several lines.
		var next, commentEnd int
		closable := map[string]bool{"#}": true, "*/": true}
		for line := range strings.Lines(text.String()) {
			start := next
			next += len(line)
			if start < commentEnd {
				continue
			}
			content := strings.TrimSpace(line)
			if closer := closerOf(content); closable[closer] {
				length := strings.Index(text.String()[start:], closer)
				commentEnd, closable[closer] = start+length, length >= 0
				continue
			}
			if content == "" || content[0] == '#' || content[0] == ';' || strings.HasPrefix(content, "//") || strings.HasPrefix(content, "<%#") {
				continue
			}
			if !yield(text.Slice(start, start+len(strings.TrimRight(line[:commentStart(line)], " \t\r\n")))) {
				return
			}
		}
	}
}

// closerOf returns what ends the comment that a line opens, if it opens one that may run on.
func closerOf(content string) string {
	switch {
	case strings.HasPrefix(content, "{#"):
		return "#}"
	case content == "/*", strings.HasPrefix(content, "/* ") && !strings.Contains(content, "*/"):
		return "*/"
	}
	return ""
}

// commentStart returns where the comment at the end of a line starts, or the line's length. Ruby's #{ is none.
func commentStart(line string) int {
	for at := 1; at < len(line); at++ {
		if line[at] == '#' && (line[at-1] == ' ' || line[at-1] == '\t') && !strings.HasPrefix(line[at:], "#{") {
			return at
		}
	}
	return len(line)
}
