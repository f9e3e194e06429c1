package systemd

import (
	"iter"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Reference is a mention of a variable: $NAME or ${NAME}.
type Reference struct {
	source.Text
	Name   string
	Braced bool
}

// Expand replaces the variables in an argument. A whole word $NAME gives any
// number of arguments, and anything else gives one. The value of a variable
// that is not set is empty.
func Expand(word source.Text, value func(Reference) source.Text) []source.Text {
	s := word.String()
	if !strings.Contains(s, "$") {
		return []source.Text{word}
	}
	if s[0] == '$' && !strings.HasPrefix(s, "${") && !strings.HasPrefix(s, "$$") {
		return Split(value(Reference{Text: word, Name: s[1:]}))
	}
	var b source.Builder
	copied := 0
	for i := 0; i < len(s)-1; i++ {
		if s[i] != '$' {
			continue
		}
		start := i
		switch i++; s[i] {
		case '$':
			b.Write(word.Slice(copied, start))
			b.WriteFor("$", word.Slice(start, i+1))
			copied = i + 1
		case '{':
			for i < len(s) && s[i] != '}' && s[i] != ':' {
				i++
			}
			if i < len(s) && s[i] == '}' {
				b.Write(word.Slice(copied, start))
				b.Write(value(Reference{Text: word.Slice(start, i+1), Name: s[start+2 : i], Braced: true}))
				copied = i + 1
			}
		}
	}
	b.Write(word.From(copied))
	return []source.Text{b.Text()}
}

// References returns what a shell would take for variables in a text, each with
// its offset. The name of ${NAME:-default} is NAME.
func References(text source.Text) iter.Seq2[int, Reference] {
	return func(yield func(int, Reference) bool) {
		s := text.String()
		for at := 0; at < len(s); at++ {
			if s[at] != '$' {
				continue
			}
			rest, braced := strings.CutPrefix(s[at+1:], "{")
			name := rest[:nameLength(rest)]
			end := len(s) - len(rest) + len(name)
			if braced {
				closing := strings.IndexByte(s[end:], '}')
				if closing < 0 {
					return
				}
				end += closing + 1
			}
			if (braced || name != "") && !yield(at, Reference{Text: text.Slice(at, end), Name: name, Braced: braced}) {
				return
			}
			at = end - 1
		}
	}
}
