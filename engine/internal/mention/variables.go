package mention

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/source"
)

// References finds $NAME, ${NAME} and $(NAME) in a file.
func (x *Index) References(file *source.File, name string) []source.Span {
	return slices.DeleteFunc(x.occurrences(file, name), func(span source.Span) bool {
		return !strings.HasSuffix(strings.TrimRight(file.Content[:span.Start], "{(#!"), "$")
	})
}

// Command returns the simple command that a reference stands in, up to the reference. Continued lines count as one.
func Command(reference source.Span) source.Span {
	content := reference.File.Content
	start := reference.Start
	for ; start > 0; start-- {
		before := content[:start-1]
		switch content[start-1] {
		case '\n':
			above := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
			if strings.HasSuffix(above, `\`) || strings.HasPrefix(above, "#") || strings.HasPrefix(above, "{%") || strings.HasPrefix(above, "<%") {
				continue
			}
		case '&', '|', ';':
			if !strings.HasSuffix(before, " ") && content[start] != ' ' {
				continue
			}
		default:
			continue
		}
		break
	}
	return source.Span{File: reference.File, Start: start, End: reference.End}
}

// Interpolations finds where a file's templates put out a variable's value, or hand it on. A test of it does not count.
func (x *Index) Interpolations(file *source.File, name string) []source.Span {
	return slices.DeleteFunc(x.occurrences(file, name), func(span source.Span) bool {
		before, after := file.Content[:span.Start], strings.TrimLeft(file.Content[span.End:], " ")
		if strings.HasSuffix(before, "${") || strings.HasSuffix(before, "%{") {
			return false
		}
		if line := before[strings.LastIndexByte(before, '\n')+1:]; strings.HasSuffix(line, "$") && strings.Count(line, `"`)%2 == 1 {
			return false
		}
		tag, found := openTag(before)
		words := strings.Fields(strings.TrimLeft(tag, "-+"))
		isTest := len(words) > 0 && slices.Contains([]string{"if", "elif", "elsif", "unless"}, words[0])
		isAssigned := strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==")
		return !found || isTest || isAssigned
	})
}

// openTag returns what a text has of a template's tag that it does not close.
func openTag(text string) (inside string, found bool) {
	for _, tag := range [][2]string{{"{{", "}}"}, {"{%", "%}"}, {"<%", "%>"}} {
		if at := strings.LastIndex(text, tag[0]); at >= 0 && !strings.Contains(text[at:], tag[1]) {
			return text[at+len(tag[0]):], true
		}
	}
	return "", false
}

// Switches finds where a file gives a value to a boolean, as NAME=true or NAME: true.
func (x *Index) Switches(file *source.File, name string, value bool) []source.Span {
	return slices.DeleteFunc(x.occurrences(file, name), func(span source.Span) bool {
		given := strings.TrimLeft(file.Content[span.End:], `"':=> `)
		return !strings.HasPrefix(strings.ToLower(given[:min(len(given), len("false"))]), strconv.FormatBool(value))
	})
}
