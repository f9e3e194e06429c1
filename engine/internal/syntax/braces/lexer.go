package braces

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	literal
	opener
	closer
	assign
	separator
	operator
)

type token struct {
	kind tokenKind
	// text is a string's value, and what is written for any other kind.
	text source.Text
}

func (t token) is(kind tokenKind, text string) bool { return t.kind == kind && t.text.String() == text }

type lexer struct {
	*Language
	text source.Text
	at   int
	// depth counts the strings around the place.
	depth   int
	tooDeep bool
}

func (l *lexer) rest() string { return l.text.String()[l.at:] }

func (l *lexer) take(length int) source.Text {
	start := l.at
	l.at = min(start+length, l.text.Len())
	return l.text.Slice(start, l.at)
}

// Terms yields the names and the strings of a text, which costs far less than its outline.
func (l *Language) Terms(text source.Text) iter.Seq[string] {
	return func(yield func(string) bool) {
		reader := lexer{Language: l, text: source.Plain(text.String())}
		for t := reader.next(); t.kind != end; t = reader.next() {
			if (t.kind == word || t.kind == literal) && !yield(t.text.String()) {
				return
			}
		}
	}
}

func (l *lexer) tokens() (tokens []token) {
	for t := l.next(); t.kind != end; t = l.next() {
		// An expression goes on after an operator at the end of a line.
		if last := len(tokens) - 1; t.is(separator, "\n") && last >= 0 && tokens[last].kind == operator && !tokens[last].is(operator, ".") {
			continue
		}
		tokens = append(tokens, t)
	}
	return tokens
}

func (l *lexer) next() token {
	l.skipBlanks()
	rest := l.rest()
	if rest == "" {
		return token{}
	}
	for _, q := range l.quotes {
		if strings.HasPrefix(rest, q.open) {
			return token{literal, l.quoted(q)}
		}
	}
	switch c := rest[0]; {
	case l.isInWord(c):
		length := 1
		for length < len(rest) && l.isInWord(rest[length]) {
			length++
		}
		return token{word, l.take(length)}
	case strings.IndexByte("{[(", c) >= 0:
		return token{opener, l.take(1)}
	case strings.IndexByte("}])", c) >= 0:
		return token{closer, l.take(1)}
	case strings.IndexByte(",;\n", c) >= 0:
		return token{separator, l.take(1)}
	case len(rest) > 1 && slices.Contains([]string{"==", "!=", "<=", ">=", "=~", "++"}, rest[:2]):
		return token{operator, l.take(2)}
	}
	// A key may be marked as optional, as required, as merged or as hidden.
	mark := 0
	if strings.IndexByte("?!+", rest[0]) >= 0 {
		mark = 1
	}
	if mark < len(rest) && strings.IndexByte(l.assigns, rest[mark]) >= 0 {
		return token{assign, l.take(len(rest) - len(strings.TrimLeft(rest[mark+1:], ":")))}
	}
	return token{operator, l.take(1)}
}

// isInWord also takes the bytes of a hole.
func (l *lexer) isInWord(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || strings.IndexByte(l.inWord, c) >= 0
}

func (l *lexer) skipBlanks() {
	for rest := l.rest(); rest != ""; rest = l.rest() {
		switch c := rest[0]; {
		case c == ' ' || c == '\t' || c == '\r' || c == '\n' && !l.lineEnds:
			l.at++
		case slices.ContainsFunc(l.comments, func(start string) bool { return strings.HasPrefix(rest, start) }):
			comment, _, _ := strings.Cut(rest, "\n")
			l.at += len(comment)
		case l.blockComments && strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest[len("/*"):], "*/")
			l.take(len(comment) + len("/**/"))
		default:
			return
		}
	}
}

// verb matches what Jsonnet's % operator fills in.
var verb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^%(?:%|(?:\(\w+\))?[\d.]*[a-z])`) })

// quoted reads a string. What is filled in, and an escape that stands for more than a character, is a hole.
func (l *lexer) quoted(q quote) source.Text {
	l.take(len(q.open))
	var value source.Builder
	from := l.at
	replace := func(start int, with source.Text) {
		value.Write(l.text.Slice(from, start))
		value.Write(with)
		from = l.at
	}
	for rest := l.rest(); rest != "" && (rest[0] != '\n' || !q.oneLine); rest = l.rest() {
		// Each text that means something in a string starts with one of these.
		if plain := strings.IndexAny(rest, "\"'|\\$%\n"); plain != 0 {
			l.take(cmp.Or(max(plain, 0), len(rest)))
			continue
		}
		start := l.at
		kept := slices.IndexFunc(q.kept, func(text string) bool { return strings.HasPrefix(rest, text) })
		switch {
		case q.splice != "" && strings.HasPrefix(rest, q.splice):
			l.take(len(q.splice))
			replace(start, l.spliced(start))
		case kept >= 0:
			l.take(len(q.kept[kept]))
			replace(start, l.text.Slice(l.at-1, l.at))
		case q.escape != "" && strings.HasPrefix(rest, q.escape):
			replace(start, unescaped(l.take(len(q.escape)+1)))
		case strings.HasPrefix(rest, q.close):
			l.take(len(q.close))
			return joined(&value, l.text.Slice(from, start))
		case l.formats && rest[0] == '%' && verb().MatchString(rest):
			replace(start, source.Hole("value", l.take(len(verb().FindString(rest))).Span()))
		default:
			l.at++
		}
	}
	return joined(&value, l.text.Slice(from, l.at))
}

func joined(start *source.Builder, rest source.Text) source.Text {
	if start.Len() == 0 {
		return rest
	}
	start.Write(rest)
	return start.Text()
}

func unescaped(escape source.Text) source.Text {
	switch last := escape.From(escape.Len() - 1); last.String() {
	case "n", "r":
		return source.Mapped("\n", escape.Span())
	case "t", "\n", "\r":
		return source.Mapped(" ", escape.Span())
	case `"`, `'`, `\`, "$", "/":
		return last
	}
	return source.Hole("character", escape.Span())
}

// spliced skips an expression inside a string, which starts at an offset, and returns a hole for it.
func (l *lexer) spliced(start int) source.Text {
	if l.depth++; l.depth > MaxDepth {
		l.at, l.tooDeep = l.text.Len(), true
	}
	first := l.at
	for open := 1; open > 0; {
		switch l.next().kind {
		case opener:
			open++
		case closer:
			open--
		case end:
			open = 0
		default:
		}
	}
	l.depth--
	return source.Hole(l.text.String()[first:max(first, l.at-1)], l.text.Slice(start, l.at).Span())
}
