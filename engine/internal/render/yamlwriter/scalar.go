package yamlwriter

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Style is a way to write a string.
type Style uint8

// The styles. JSON is in double quotes, on one line, with only the escapes that JSON needs.
const (
	Plain Style = iota
	Single
	Double
	Literal
	JSON
)

// NeedsQuotes reports whether a bare string would be read as YAML's syntax.
func NeedsQuotes(s string, inFlow bool) bool {
	spaced := s + " "
	return s != "" && (strings.IndexByte(" #,[]{}&*!|>'\"%@`", s[0]) >= 0 || s[len(s)-1] == ' ') ||
		strings.HasPrefix(s, "---") || strings.HasPrefix(s, "...") || strings.HasPrefix(spaced, "- ") || strings.HasPrefix(spaced, "? ") ||
		strings.Contains(spaced, ": ") || strings.Contains(s, " #") || strings.Contains(s, "\n") || inFlow && strings.ContainsAny(s, ",?:[]{}")
}

// Allowed returns the style that Go's libraries use, outside brackets, when they are asked for one.
func Allowed(s string, wish Style) Style {
	special := strings.ContainsFunc(s, func(c rune) bool { return !isPrintable(c) }) || strings.Contains(s, " \n")
	switch {
	// A hole on a block's first line would leave its indentation in doubt.
	case wish == Literal && !special && s != "" && !strings.HasSuffix(s, " ") && !source.StartsWithHole(strings.TrimSpace(s)):
		return Literal
	case wish > Single || special || source.HasHole(s) || strings.Contains(s, "\n "):
		return Double
	case wish == Single || NeedsQuotes(s, false):
		return Single
	}
	return Plain
}

func isPrintable(c rune) bool {
	return c == '\n' || ' ' <= c && c <= '~' || 0xA0 <= c && c <= 0xFFFD && c != 0xFEFF
}

func isBreak(c rune) bool { return c == '\n' || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029 }

func (w *writer) text(text source.Text, at place) {
	w.Spend(text.Len() / 8)
	style := w.Style(text.String(), at.inFlow)
	if at.isKey && strings.Contains(text.String(), "\n") || style == Double && !text.Known() {
		style = JSON
	}
	switch style {
	case JSON:
		w.word(w.Quote(text))
	case Literal:
		w.literal(text, at)
	case Double:
		opening, closing := quotesOf(text)
		w.word(opening)
		w.escape(text, at)
		w.write(closing)
	case Single:
		w.word(source.Plain("'"))
		w.fold(w.Replace(text, "'", "''", -1), at)
		w.write(source.Plain("'"))
	default:
		w.word(source.Text{})
		w.fold(text, at)
	}
}

// quotesOf returns the double quotes for a text: those that it is written in, if it has any, so that the whole scalar has a place.
func quotesOf(text source.Text) (opening, closing source.Text) {
	if at := text.Span(); text.Literal() && strings.HasSuffix(at.File.Content[:at.Start], `"`) && strings.HasPrefix(at.File.Content[at.End:], `"`) {
		return at.File.Text().Slice(at.Start-1, at.Start), at.File.Text().Slice(at.End, at.End+1)
	}
	return source.Plain(`"`), source.Plain(`"`)
}

// fold writes a text, and breaks its line at a lone space past the width. Its own line ends need an empty line.
func (w *writer) fold(text source.Text, at place) {
	s, margin, done := text.String(), max(at.margin, 0)+w.Step, 0
	for i := range len(s) {
		if s[i] != '\n' && (s[i] != ' ' || at.isKey || i == 0 || i == len(s)-1 || s[i-1] == ' ' || s[i+1] == ' ') {
			continue
		}
		w.write(text.Slice(done, i))
		if done = i; s[i] == '\n' {
			w.out.WritePlain("\n")
		}
		if s[i] == '\n' || w.column > w.Width {
			if done++; !strings.HasPrefix(s[done:], "\n") {
				w.indent(margin)
			}
		}
	}
	w.write(text.From(done))
}

// escape writes the content of double quotes, and breaks its line at the first of some spaces past the width.
func (w *writer) escape(text source.Text, at place) {
	s, done := text.String(), 0
	for i, c := range s {
		switch {
		case c == ' ' && !at.isKey && i > 0 && i < len(s)-1 && s[i-1] != ' ':
			w.write(text.Slice(done, i))
			if done = i; w.column > w.Width {
				w.indent(max(at.margin, 0) + w.Step)
				if done++; s[done] == ' ' {
					w.write(source.Plain(`\`))
				}
			}
		case c == '"' || c == '\\' || isBreak(c) || !isPrintable(c):
			w.write(text.Slice(done, i))
			done = i + utf8.RuneLen(c)
			w.write(source.Mapped(escaped(c), text.Slice(i, done).Span()))
		}
	}
	w.write(text.From(done))
}

func escaped(c rune) string {
	const letters = `0abtnvfre"\NLP`
	for i, named := range []rune("\x00\a\b\t\n\v\f\r\x1b\"\\\u0085\u2028\u2029") {
		if c == named {
			return `\` + letters[i:i+1]
		}
	}
	switch {
	case c <= 0xFF:
		return fmt.Sprintf(`\x%02X`, c)
	case c <= 0xFFFF:
		return fmt.Sprintf(`\u%04X`, c)
	}
	return fmt.Sprintf(`\U%08X`, c)
}

// literal writes a block scalar.
func (w *writer) literal(text source.Text, at place) {
	s, header := text.String(), "|"
	if s[0] == ' ' || s[0] == '\n' {
		header += fmt.Sprint(w.Step)
	}
	if body, ended := strings.CutSuffix(s, "\n"); !ended {
		header += "-"
	} else if body == "" || strings.HasSuffix(body, "\n") {
		header += "+"
	}
	w.word(source.Plain(header))
	w.endLine(source.Plain("\n"))
	for rest, more := text, true; more; {
		whole := rest
		var line source.Text
		if line, rest, more = whole.Cut("\n"); line.Len() > 0 {
			w.indent(max(at.margin, 0) + w.Step)
			w.write(line)
		}
		if more {
			w.endLine(whole.Slice(line.Len(), line.Len()+1))
		}
	}
}
