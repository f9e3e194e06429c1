package yaml

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// withTrailingHolesApart moves a hole at the end of a line onto a line of its own, if it can only stand for further
// lines. That is so when it follows a closing quote or a bare colon, or stands between a key and that key's members.
func withTrailingHolesApart(text source.Text) source.Text {
	var b source.Builder
	lines := text.Split("\n")
	for i, line := range lines {
		if i > 0 {
			b.WritePlain("\n")
		}
		s := strings.TrimRight(line.String(), " \t\r")
		before := withoutTrailingHoles(s)
		parent := strings.HasSuffix(before, ": ") && i+1 < len(lines) && startsChild(s, lines[i+1].String())
		if len(before) < len(s) && (parent || isFinished(before)) {
			b.Write(line.Slice(0, len(before)))
			b.WritePlain("\n")
			line = line.From(len(before))
		}
		b.Write(line)
	}
	return b.Text()
}

func withoutTrailingHoles(line string) string {
	kept := 0
	for at := 0; at < len(line); {
		start, end := source.FindHole(line[at:])
		if start < 0 {
			return line
		}
		if start > 0 {
			kept = at + start
		}
		at += end
	}
	return line[:kept]
}

// isFinished reports whether a line is a bare key, or ends with a value in quotes.
func isFinished(line string) bool {
	code := strings.TrimSpace(line)
	value, item := strings.CutPrefix(code, "- ")
	if _, after, keyed := strings.Cut(value, ": "); keyed && value[0] != '"' {
		value = after
	} else if !item {
		return strings.HasSuffix(line, ":")
	}
	return value != "" && (value[0] == '"' || value[0] == '\'') && closingQuote(value, 0) == len(value)-1
}

// startsChild reports whether the line after a key's holds one of its members.
func startsChild(line, next string) bool {
	column := len(line) - len(strings.TrimLeft(line, " -"))
	return !IsBlank(next) && (indentOf(next) > column || indentOf(next) == column && strings.HasPrefix(next[column:], "- "))
}
