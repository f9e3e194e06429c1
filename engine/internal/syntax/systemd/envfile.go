package systemd

import (
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Env is the content of an environment file.
type Env struct {
	Assignments []Assignment
	Faults      []Fault
	// Unreadable says why systemd takes nothing from the file.
	Unreadable *Fault
	// Open says that a hole stands for whole assignments.
	Open bool
}

// ParseEnv reads a file that EnvironmentFile= names.
func ParseEnv(text source.Text, mark source.Mark) Env {
	if mark == source.UTF16LE || mark == source.UTF16BE || strings.Contains(text.String(), "\x00") {
		return Env{Unreadable: &Fault{Cause: BadEncoding, Text: firstLine(text)}}
	}
	var env Env
	// The mark becomes part of the first line, even of a comment.
	marked := mark != source.NoMark && firstLine(text).Len() > 0
	for text = trimLeft(text); text.Len() > 0 && env.Unreadable == nil; text = trimLeft(text) {
		s := text.String()
		equals := strings.IndexAny(s, "=\n\r")
		switch {
		case (s[0] == '#' || s[0] == ';') && !marked:
			text = env.comment(text)
		case equals > 0 && s[equals] == '=':
			text = env.assignment(text, equals, marked)
		default:
			l := firstLine(text)
			env.other(trim(l))
			text = text.From(l.Len())
		}
		marked = false
	}
	if env.Unreadable != nil {
		return Env{Unreadable: env.Unreadable}
	}
	return env
}

func (e *Env) drop(cause Cause, text source.Text, name string) {
	e.Faults = append(e.Faults, Fault{Cause: cause, Text: text, Name: name})
}

// comment skips a comment, which a backslash continues.
func (e *Env) comment(text source.Text) source.Text {
	s := text.String()
	i := 0
	for ; i < len(s) && s[i] != '\n' && s[i] != '\r'; i++ {
		if s[i] != '\\' {
			continue
		}
		if i++; i < len(s) && s[i] == '\n' {
			if name, _, assigns := firstLine(text.From(i + 1)).Cut("="); assigns && isName(name.String()) {
				e.drop(SwallowedByComment, name, name.String())
			}
		}
	}
	return text.From(min(i, len(s)))
}

// other notes a line that assigns nothing.
func (e *Env) other(l source.Text) {
	switch s := l.String(); {
	case isUnknown(s):
		e.Open = true
	case strings.HasPrefix(s, "--"):
		name, _, _ := strings.Cut(s, "=")
		e.drop(LostFlags, l, firstWord(name))
	}
}

func (e *Env) assignment(text source.Text, equals int, marked bool) (rest source.Text) {
	key := trim(text.Slice(0, equals))
	name := key.String()
	value, rest := e.value(text.From(equals+1), name)
	switch exported := strings.TrimLeft(strings.TrimPrefix(name, "export"), whitespace); {
	case !utf8.ValidString(name) || !utf8.ValidString(value.String()):
		e.Unreadable = &Fault{Cause: BadEncoding, Text: firstLine(text), Name: name}
	case isName(name) && marked:
		e.drop(Marked, key, name)
	case name == "Environment" && strings.Contains(value.String(), "=--"):
		variable, _, _ := strings.Cut(value.String(), "=")
		e.drop(UnitSetting, key, variable)
		fallthrough
	case isName(name):
		e.Assignments = append(e.Assignments, Assignment{key, value})
	case isName(exported):
		e.drop(Exported, key.Slice(0, len(name)-len(exported)), exported)
	case name[0] == '-' || isUnknown(name):
		e.other(trim(firstLine(text)))
	case !key.Known():
		e.Open = true
	case name[0] == '#' || name[0] == ';':
	case strings.HasPrefix(strings.TrimLeft(value.String(), " "), "--"),
		// NAME+="$NAME --flag", and NAME: --flag=value
		strings.HasSuffix(name, "+") && strings.Contains(value.String(), " --"), strings.Contains(name, ": --"), strings.Contains(name, `: "--`):
		e.drop(BadName, key, name)
	}
	return rest
}

// value reads quoted parts, then an unquoted part, in which quotes are ordinary characters.
func (e *Env) value(text source.Text, name string) (value, rest source.Text) {
	var b source.Builder
	b.Write(text.Slice(0, 0))
	for {
		text = text.From(text.Len() - len(strings.TrimLeft(text.String(), " \t")))
		s := text.String()
		if s == "" || s[0] != '"' && s[0] != '\'' {
			rest = unquoted(&b, text)
			return b.Text(), rest
		}
		length, closed := quoted(&b, text)
		if !closed {
			e.drop(UnclosedQuote, firstLine(text), name)
		}
		text = text.From(length)
	}
}

// quoted copies what stands between quotes, and returns the length with them.
func quoted(b *source.Builder, text source.Text) (length int, closed bool) {
	s := text.String()
	copied, i := 1, 1
	for ; i < len(s) && s[i] != s[0]; i++ {
		if s[i] != '\\' || s[0] != '"' {
			continue
		}
		if i+1 == len(s) || s[i+1] == '\n' || strings.IndexByte("\"\\`$", s[i+1]) >= 0 {
			b.Write(text.Slice(copied, i))
			copied = escaped(b, text, i)
			i = copied - 1
		}
	}
	b.Write(text.Slice(copied, i))
	return min(i+1, len(s)), i < len(s)
}

func unquoted(b *source.Builder, text source.Text) (rest source.Text) {
	s := text.String()
	copied, i := 0, 0
	for ; i < len(s) && s[i] != '\n' && s[i] != '\r'; i++ {
		if s[i] == '\\' {
			b.Write(text.Slice(copied, i))
			copied = escaped(b, text, i)
			i = copied - 1
		}
	}
	if last := text.Slice(copied, copied+len(strings.TrimRight(s[copied:i], whitespace))); last.Len() > 0 {
		b.Write(last)
	}
	return text.From(i)
}

// escaped copies the character after a backslash, unless it ends the line, and
// returns the offset after it.
func escaped(b *source.Builder, text source.Text, backslash int) int {
	end := min(backslash+2, text.Len())
	if c := text.String()[backslash+1 : end]; c != "\n" && c != "\r" {
		b.WriteFor(c, text.Slice(backslash, end))
	}
	return end
}
