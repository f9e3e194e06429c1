package step

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// cursor reads a program from left to right.
type cursor struct {
	rest source.Text
	// failed says that the program is wrong, or has something that is not followed.
	failed bool
}

func (c *cursor) more() bool { return !c.failed && c.rest.Len() > 0 }

// peek returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	if c.rest.Len() == 0 {
		return 0
	}
	return c.rest.String()[0]
}

func (c *cursor) next(length int) source.Text {
	length = min(length, c.rest.Len())
	taken := c.rest.Slice(0, length)
	c.rest = c.rest.From(length)
	return taken
}

func (c *cursor) take(prefix string) bool {
	found := strings.HasPrefix(c.rest.String(), prefix)
	if found {
		c.next(len(prefix))
	}
	return found
}

// skip takes the characters of a set.
func (c *cursor) skip(set string) source.Text {
	return c.next(c.rest.Len() - len(strings.TrimLeft(c.rest.String(), set)))
}

// until takes all before the first character of a set.
func (c *cursor) until(set string) source.Text {
	if end := strings.IndexAny(c.rest.String(), set); end >= 0 {
		return c.next(end)
	}
	return c.next(c.rest.Len())
}

func (c *cursor) number() int {
	n, err := strconv.Atoi(c.skip("0123456789").String())
	c.failed = c.failed || err != nil
	return n
}

type sedParser struct {
	cursor
	extended bool
	// previous is the last pattern, for which an empty one stands.
	previous *pattern
}

func parseSed(program source.Text, extended, quiet bool) edit {
	p := sedParser{cursor: cursor{rest: program}, extended: extended}
	s := sed{quiet: quiet}
	var blocks []int
	// followed is false for a program that is read, but whose effect is not known.
	followed := true
	for p.skip(" \t\n;"); p.more(); p.skip(" \t\n;") {
		switch {
		case p.take("#"):
			p.until("\n")
		case len(blocks) > 0 && p.take("}"):
			s.commands[blocks[len(blocks)-1]].end, blocks = len(s.commands), blocks[:len(blocks)-1]
		default:
			c := p.command()
			if c.name == '{' {
				blocks = append(blocks, len(s.commands))
			}
			followed = followed && (c.to == nil || !c.from.isLoose() && !c.to.isLoose())
			s.commands = append(s.commands, c)
		}
	}
	switch {
	case p.failed || len(blocks) > 0:
		return unfollowed{}
	case !followed:
		return unfollowed{adds: s.added()}
	}
	return s
}

func (p *sedParser) command() sedCommand {
	c := sedCommand{from: p.address()}
	if p.skip(" \t"); c.from != nil && p.take(",") {
		p.skip(" \t")
		c.to = p.address()
		p.failed = p.failed || c.to == nil
	}
	c.negated = strings.Contains(p.skip(" \t!").String(), "!")
	c.name = p.peek()
	switch name := p.next(1); c.name {
	case '{':
		return c
	case 'a', 'i', 'c':
		c.text = p.text()
	case 'r':
		p.until("\n")
		c.name, c.text = 'a', OtherLines(name.Span())
	case 's':
		p.substitution(&c)
	case 'd', 'p', 'n', 'N', 'b':
	default:
		p.failed = true
	}
	if p.skip(" \t"); p.more() && strings.IndexByte(";\n}#", p.peek()) < 0 {
		p.failed = true
	}
	return c
}

// address returns nil if there is none.
func (p *sedParser) address() *address {
	switch next := p.peek(); {
	case p.take("$"):
		return &address{last: true}
	case p.take("+"):
		return &address{relative: true, line: p.number()}
	case isDigit(next):
		return &address{line: p.number()}
	case next == '/' || p.take(`\`):
		expression := p.expression(p.next(1).String())
		return &address{finder: p.pattern(expression, p.take("I"))}
	}
	return nil
}

// expression reads a regular expression and the delimiter after it.
func (p *sedParser) expression(delimiter string) string {
	var b strings.Builder
	for !p.take(delimiter) {
		switch {
		case !p.more():
			p.failed = true
			return ""
		case p.take(`\` + delimiter):
			b.WriteString(delimiter)
		case p.peek() == '\\':
			b.WriteString(p.next(2).String())
		case p.peek() == '[':
			b.WriteString(p.next(bracketLength(p.rest.String())).String())
		default:
			b.WriteString(p.next(1).String())
		}
	}
	return b.String()
}

func (p *sedParser) pattern(expression string, foldCase bool) *pattern {
	if expression != "" || p.previous == nil {
		p.previous = posix(expression, p.extended, foldCase)
	}
	p.failed = p.failed || p.previous.written == ""
	return p.previous
}

func (p *sedParser) substitution(c *sedCommand) {
	delimiter := p.next(1).String()
	if p.failed = p.failed || delimiter == "" || delimiter[0] > '~' || isWordByte(delimiter[0]) && delimiter != "_"; p.failed {
		return
	}
	expression := p.expression(delimiter)
	c.with, c.nth = p.replacement(delimiter), 1
	foldCase := false
	for p.more() && strings.IndexByte("gpiI123456789", p.peek()) >= 0 {
		switch {
		case p.take("g"):
			c.global = true
		case p.take("p"):
			c.prints = true
		case p.take("i") || p.take("I"):
			foldCase = true
		default:
			c.nth = p.number()
		}
	}
	c.finder = p.pattern(expression, foldCase)
}

func (p *sedParser) replacement(delimiter string) (r replacement) {
	for !p.take(delimiter) {
		switch {
		case !p.more():
			p.failed = true
			return nil
		case p.peek() == '&':
			r = append(r, part{text: p.next(1)})
		case p.peek() != '\\':
			r = append(r, textPart(p.until(`&\`+delimiter)))
		default:
			escape := p.next(2)
			if last := escape.String()[escape.Len()-1]; isDigit(last) {
				r = append(r, part{text: escape, group: int(last - '0')})
			} else {
				r = append(r, textPart(p.unescape(escape)))
			}
		}
	}
	return r
}

// unescape returns the character that a backslash and another stand for.
func (p *sedParser) unescape(escape source.Text) source.Text {
	switch c := escape.From(1); c.String() {
	case "n":
		return source.Mapped("\n", escape.Span())
	case "t":
		return source.Mapped("\t", escape.Span())
	case "L", "U", "l", "u", "E", "x", "o", "d", "c", "a", "f", "r", "v":
		p.failed = true
		return c
	default:
		return c
	}
}

// text reads what a, i and c put in. Its indentation counts only after a backslash.
func (p *sedParser) text() source.Text {
	if p.skip(" \t"); p.take(`\`) {
		p.take("\n")
	}
	var b source.Builder
	for b.Write(p.until("\\\n")); p.peek() == '\\'; b.Write(p.until("\\\n")) {
		b.Write(p.unescape(p.next(2)))
	}
	b.Write(newline)
	return b.Text()
}
