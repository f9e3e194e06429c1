package systemd

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// escaping is how a backslash is read in a word.
type escaping uint8

const (
	// strictEscapes are C's, and any other is a fault, as in Environment=.
	strictEscapes escaping = iota
	// lenientEscapes are C's, and any other is kept, as in ExecStart=.
	lenientEscapes
	// plainEscapes stand for the next character, and an open quote is no fault, as in $VARIABLE.
	plainEscapes
)

// nextWord cuts the first word from a text that does not start with a space.
func nextWord(t source.Text, escapes escaping) (word, rest source.Text, fault *Fault) {
	s := t.String()
	i := 0
	for i < len(s) && !isSpace(s[i]) && s[i] != '"' && s[i] != '\'' && s[i] != '\\' {
		i++
	}
	if i == len(s) || isSpace(s[i]) {
		return t.Slice(0, i), trimLeft(t.From(i)), nil
	}
	var b source.Builder
	copied, opened := 0, -1
	for ; i < len(s) && (opened >= 0 || !isSpace(s[i])); i++ {
		switch c := s[i]; {
		case c == '\\':
			b.Write(t.Slice(copied, i))
			value, length, ok := unescape(s[i:], escapes)
			if !ok {
				return word, rest, &Fault{Cause: BadEscape, Text: t.Slice(i, i+length)}
			}
			b.WriteFor(value, t.Slice(i, i+length))
			i += length - 1
		case opened < 0 && (c == '"' || c == '\''):
			b.Write(t.Slice(copied, i))
			opened = i
		case opened >= 0 && c == s[opened]:
			b.Write(t.Slice(copied, i))
			opened = -1
		default:
			continue
		}
		copied = i + 1
	}
	if opened >= 0 && escapes != plainEscapes {
		return word, rest, &Fault{Cause: UnclosedQuote, Text: t.From(opened)}
	}
	b.Write(t.Slice(copied, i))
	return b.Text(), trimLeft(t.From(i)), nil
}

// unescape reads the escape sequence that s starts with.
func unescape(s string, escapes escaping) (value string, length int, ok bool) {
	_, size := utf8.DecodeRuneInString(s[1:])
	length = 1 + size
	switch {
	case escapes == plainEscapes:
		return s[1:length], length, true
	case size == 0:
	case s[1] == 's':
		return " ", 2, true
	case s[1] == '"' || s[1] == '\'':
		return s[1:2], 2, true
	default:
		// Go's escapes are C's. systemd refuses the one for a zero byte.
		if r, wide, tail, err := strconv.UnquoteChar(s, 0); err == nil && r != 0 {
			if wide {
				return string(r), len(s) - len(tail), true
			}
			return string([]byte{byte(r)}), len(s) - len(tail), true
		}
	}
	// A hole after the backslash may be filled with a valid escape, so it is accepted.
	return s[:length], length, escapes == lenientEscapes || source.StartsWithHole(s[1:])
}

// Split splits a variable's value into arguments, as systemd does where $NAME is a whole word.
func Split(value source.Text) []source.Text {
	var words []source.Text
	for rest := trimLeft(value); rest.Len() > 0; {
		var word source.Text
		word, rest, _ = nextWord(rest, plainEscapes)
		words = append(words, word)
	}
	return words
}

// specifiers are the letters that may follow %. D came after systemd 252.
const specifiers = "aAbBcCdDEfgGhHiIjJlLmMnNopPqrRsStTuUvVwWyY"

// placeholderName returns NAME if s, which follows a %, starts with NAME%.
func placeholderName(s string) string {
	if name := s[:nameLength(s)]; len(name) > 2 && name == strings.ToUpper(name) && strings.HasPrefix(s[len(name):], "%") {
		return name
	}
	return ""
}

// resolve replaces %% with %, and each specifier with a hole, since its value
// depends on the machine or on the name that the unit is installed under.
func resolve(t source.Text) (source.Text, *Fault) {
	if !strings.Contains(t.String(), "%") {
		return t, nil
	}
	var b source.Builder
	for {
		at := strings.IndexByte(t.String(), '%')
		if at < 0 || at == t.Len()-1 {
			b.Write(t)
			return b.Text(), nil
		}
		b.Write(t.Slice(0, at))
		if name := placeholderName(t.String()[at+1:]); name != "" {
			end := at + len(name) + 2
			b.Write(source.Hole(name, t.Slice(at, end).Span()))
			t = t.From(end)
			continue
		}
		switch pair, c := t.Slice(at, at+2), t.String()[at+1]; {
		case c == '%':
			b.WriteFor("%", pair)
		case strings.IndexByte(specifiers, c) >= 0:
			b.Write(source.Hole("specifier_"+string(c), pair.Span()))
		case isLetter(c) || isDigit(c):
			return t, &Fault{Cause: BadSpecifier, Text: pair}
		default:
			b.Write(pair)
		}
		t = t.From(at + 2)
	}
}
