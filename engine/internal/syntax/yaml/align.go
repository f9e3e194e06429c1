package yaml

import (
	"strings"
	"unicode/utf8"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// align maps the value that the library decoded onto the characters that it
// was decoded from, and returns the offset after the scalar.
func (c *converter) align(from *goyaml.Node, start int) (source.Text, int) {
	switch {
	case start == len(c.src):
		return source.Plain(from.Value), start
	case from.Style&quotedStyles != 0:
		quote := c.src[start]
		closing := closingQuote(c.src, start)
		value, _ := alignFolded(c.text.Slice(start+1, closing), from.Value, quote)
		return value, min(closing+1, len(c.src))
	case from.Style&blockStyles != 0:
		return c.alignBlock(from, start)
	default:
		value, length := alignFolded(c.text.From(start), from.Value, 0)
		return value, start + length
	}
}

func (c *converter) alignBlock(from *goyaml.Node, start int) (source.Text, int) {
	body := nextLine(c.src, start)
	var value source.Text
	var length int
	if from.Style&goyaml.LiteralStyle != 0 {
		value, length = alignLines(c.text.From(body), from.Value)
	} else {
		value, length = alignFolded(c.text.From(body), from.Value, 0)
	}
	if length = len(strings.TrimRight(c.src[body:body+length], " \t\r\n")); length == 0 {
		return value, len(c.src) - len(strings.TrimLeft(c.src[start:], "|>+-0123456789"))
	}
	return value, body + length
}

func closingQuote(s string, open int) int {
	quote := s[open]
	for at := open + 1; at < len(s); at++ {
		switch {
		case quote == '"' && s[at] == '\\', quote == '\'' && strings.HasPrefix(s[at:], "''"):
			at++
		case s[at] == quote:
			return at
		}
	}
	return len(s)
}

// alignLines maps a literal block (|) onto its raw text. Each line of the value is a suffix of one raw line.
func alignLines(raw source.Text, value string) (source.Text, int) {
	if value == "" {
		return raw.Slice(0, 0), 0
	}
	var b source.Builder
	s, at := raw.String(), 0
	for line := range strings.Lines(value) {
		content, broken := strings.CutSuffix(line, "\n")
		end := lineEnd(s, at)
		if !strings.HasSuffix(s[at:end], content) {
			// Only the rare line breaks that YAML keeps as they are lead here.
			return alignFolded(raw, value, 0)
		}
		b.Write(raw.Slice(end-len(content), end))
		at = end + breakWidth(s[end:])
		if broken {
			b.WriteFor("\n", raw.Slice(max(end, at-1), at))
		}
	}
	return b.Text(), at
}

// alignFolded maps a scalar that differs from its raw text only in white space
// and escapes. It also returns how much of the raw text that took.
func alignFolded(raw source.Text, value string, quote byte) (source.Text, int) {
	s := raw.String()
	if strings.HasPrefix(s, value) && (quote == 0 || len(s) == len(value)) {
		return raw.Slice(0, len(value)), len(value)
	}
	var b source.Builder
	at := 0
	for value != "" && at < len(s) {
		used, given := alignStep(s[at:], value, quote)
		if part := raw.Slice(at, at+used); part.String() == value[:given] {
			b.Write(part)
		} else if given > 0 {
			b.WriteFor(value[:given], part)
		}
		at, value = at+used, value[given:]
	}
	b.WriteFor(value, raw.Slice(at, at))
	return b.Text(), at
}

// alignStep matches the start of the raw text with the start of the value. It returns how many raw bytes it consumed,
// and how many bytes of the value they produce.
func alignStep(raw, value string, quote byte) (used, given int) {
	_, character := utf8.DecodeRuneInString(value)
	switch {
	case quote == '\'' && strings.HasPrefix(raw, "''"):
		return 2, 1
	case quote == '"' && raw[0] == '\\' && len(raw) > 1:
		if width := breakWidth(raw[1:]); width > 0 {
			return len(raw) - len(strings.TrimLeft(raw[1+width:], " \t")), 0
		}
		return min(escapeWidth(raw[1], character), len(raw)), character
	}
	for used < min(len(raw), len(value)) && raw[used] == value[used] && !startsEscape(raw[used], quote) {
		used++
	}
	switch width := breakWidth(raw); {
	case used > 0:
		return used, used
	case width > 0 && isSpace(value[0]):
		return width, 1
	case width > 0:
		return width, 0
	case isSpace(raw[0]):
		return 1, 0
	default:
		return 0, character
	}
}

func startsEscape(b, quote byte) bool {
	return quote == '"' && b == '\\' || quote == '\'' && b == '\''
}

// escapeWidth returns the length of an escape sequence, given the letter after its backslash and the size in bytes of
// the character that it produces.
func escapeWidth(letter byte, character int) int {
	switch letter {
	case 'x':
		return len(`\x00`)
	case 'u':
		if character == utf8.UTFMax {
			return len(`\ud83d\ude00`)
		}
		return len(`\u0000`)
	case 'U':
		return len(`\U00000000`)
	default:
		return len(`\n`)
	}
}
