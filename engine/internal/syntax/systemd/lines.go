package systemd

import (
	"iter"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// line is a line of a unit, with those that it continues into.
type line struct {
	source.Text
	// swallowed are the continuation lines that look like settings of their own.
	swallowed []source.Text
}

// lines returns a unit's lines, trimmed, without the comments and empty lines.
func lines(text source.Text) iter.Seq[line] {
	return func(yield func(line) bool) {
		for text.Len() > 0 {
			var l line
			if l, text = nextLine(text); l.Len() > 0 && !yield(l) {
				return
			}
		}
	}
}

func nextLine(text source.Text) (l line, rest source.Text) {
	var joined source.Builder
	for text.Len() > 0 {
		var part source.Text
		part, text = cutLine(text)
		content := strings.TrimLeft(part.String(), whitespace)
		if strings.HasPrefix(content, "#") || strings.HasPrefix(content, ";") {
			continue
		}
		if joined.Len() > 0 && LooksLikeSetting(content) {
			l.swallowed = append(l.swallowed, trim(part))
		}
		switch last := part.Len() - 1; {
		case (len(content)-len(strings.TrimRight(content, `\`)))%2 == 1:
			joined.Write(part.Slice(0, last))
			joined.WriteFor(" ", part.From(last))
		case holeContinues(content, text.String()):
			joined.Write(part)
			joined.WritePlain(" ")
		case joined.Len() == 0:
			return line{Text: trim(part)}, text
		default:
			joined.Write(part)
			l.Text = trim(joined.Text())
			return l, text
		}
	}
	l.Text = trim(joined.Text())
	return l, text
}

// cutLine takes LF, CR, or one of each in either order, for a line end.
func cutLine(text source.Text) (first, rest source.Text) {
	first = firstLine(text)
	rest = text.From(first.Len())
	if s := rest.String(); strings.HasPrefix(s, "\r\n") || strings.HasPrefix(s, "\n\r") {
		return first, rest.From(2)
	}
	return first, rest.From(min(1, rest.Len()))
}

// holeContinues reports whether a line ends in a hole and flags follow it, so
// that what fills the hole must end in a backslash.
func holeContinues(content, rest string) bool {
	next := strings.TrimLeft(rest, " \t")
	if !strings.HasPrefix(next, "-") && !strings.HasPrefix(next, "$") {
		return false
	}
	if strings.HasPrefix(content, "${") && strings.HasSuffix(content, "}") {
		return true
	}
	if !source.HasHole(content) {
		return false
	}
	known := source.Literals(content)
	return strings.TrimSpace(known[len(known)-1]) == ""
}

// LooksLikeSetting reports whether s starts as Restart=always or [Install] does.
func LooksLikeSetting(s string) bool {
	if s == "[Install]" || s == "[Service]" || s == "[Unit]" {
		return true
	}
	key := s[:nameLength(s)]
	return strings.HasPrefix(s[len(key):], "=") && key != strings.ToUpper(key) && 'A' <= key[0] && key[0] <= 'Z' && !strings.Contains(key, "_")
}
