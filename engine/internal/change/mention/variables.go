package mention

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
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
	first := statementStart(reference)
	start := first + len(strings.TrimRight(content[first:reference.Start], "${(#!"))
	for closed := 0; start > first; start-- {
		switch c, before := content[start-1], content[first:start-1]; {
		case c == ')':
			closed++
		case c == '(' && closed > 0:
			closed--
		case closed > 0:
		case c == '(' && !strings.HasSuffix(before, "="), c == '`' && strings.Count(before, "`")%2 == 0,
			c == '|' && !inTag(before), c == ';', c == '&' && !strings.HasSuffix(before, ">") && content[start] != '>':
			return source.Span{File: reference.File, Start: start, End: reference.End}
		}
	}
	return source.Span{File: reference.File, Start: first, End: reference.End}
}

// statementStart goes up from a place through the lines that are continued, and the comments and tags among them.
func statementStart(place source.Span) int {
	number, _ := place.File.Position(place.Start)
	for above := number - 1; above > 0; above-- {
		text := strings.TrimSpace(place.File.Line(above).String())
		if strings.HasPrefix(text, "#") || strings.HasPrefix(text, "{%") || strings.HasPrefix(text, "{#") || strings.HasPrefix(text, "<%") {
			continue
		}
		if !strings.HasSuffix(text, `\`) {
			break
		}
		number = above
	}
	return place.File.Line(number).Start
}

func inTag(before string) bool {
	_, found := openTag(before)
	return found
}

var (
	// assignment matches a command that ends inside the value of an assignment.
	assignment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:(?:export|local|readonly|declare(?: -\w+)*) +|(Environment="?))?(\w+)\+?=(?:(")[^"]*|(')[^']*|(\()[^)]*|\S*)$`)
	})
	// furtherWord matches the end of a word, and the start of another in the same command.
	furtherWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^\s;&|]*[ \t]+[^\s#;&|]`) })
)

// CopiedTo returns the variable that a reference is assigned to. It reports false for an assignment that only sets the
// environment of a command, as in A=$B program.
func CopiedTo(reference source.Span) (name string, found bool) {
	match := assignment().FindStringSubmatch(Command(reference).String())
	if match == nil || strings.HasPrefix(match[2], "Exec") {
		return "", false
	}
	// Without an opening quote or bracket, this cuts nothing.
	_, rest, _ := strings.Cut(reference.File.Content[reference.End:], strings.Replace(match[3]+match[4]+match[5], "(", ")", 1))
	return match[2], match[1] != "" || !furtherWord().MatchString(rest)
}

// Interpolations finds where a file's templates print a variable's value, or pass it on. A use in a condition does not
// count.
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

// openTag reports whether a text ends inside a template's tag, and returns the tag's content so far.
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
