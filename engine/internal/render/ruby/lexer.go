package ruby

import (
	"regexp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
)

const (
	operators = "<=> === ... ||= &&= ** == != =~ !~ <= >= && || << >> += -= *= => -> .. :: &."
	escapes   = "n\nt\tr\rs e\x1ba\ab\bf\fv\v"
)

type lexer struct{ scriptlet.Scanner }

func newLexer() *lexer {
	l := &lexer{}
	l.Next = l.next
	return l
}

func (l *lexer) next() {
	rest := l.Rest()
	switch c := rest[0]; {
	case c == ' ' || c == '\t' || c == '\r':
		l.At++
	case strings.HasPrefix(rest, "\\\n"):
		l.At += 2
	case strings.HasPrefix(rest, "\\\r\n"):
		l.At += 3
	case c == '#':
		l.SkipLine()
	case c == ';':
		l.Add(scriptlet.Newline, 1)
	case c == '\n':
		l.Add(scriptlet.Newline, 1)
		l.EndLine()
	case c == '<' && l.startsValue() && l.heredoc():
	case scriptlet.IsDigit(c):
		l.AddNumber()
	case c == '@' || c == '$':
		l.Add(scriptlet.Variable, 1+scriptlet.WordLength(rest[1:]))
	case scriptlet.WordLength(rest) > 0:
		l.word()
	case c == '"' || c == '\'':
		l.quoted(scriptlet.String, 1, c == '"')
	case strings.HasPrefix(rest, `:"`) || strings.HasPrefix(rest, ":'"):
		l.quoted(scriptlet.Symbol, 2, false)
	case c == ':' && nameLength(rest[1:]) > 0 && !scriptlet.IsDigit(rest[1]):
		l.symbol(nameLength(rest[1:]))
	case c == ':' && len(rest) > 1 && strings.IndexByte("+*|&", rest[1]) >= 0:
		l.symbol(1)
	case c == '/' && l.startsValue():
		l.quoted(scriptlet.Regexp, 1, true)
	case c == '%' && l.startsValue() && l.percent():
	default:
		l.AddOperator(operators)
	}
}

// nameLength returns the length of the name that s starts with, with its ? or !.
func nameLength(s string) int {
	n := scriptlet.WordLength(s)
	if n > 0 && n < len(s) && (s[n] == '?' || s[n] == '!') && (!strings.HasPrefix(s[n+1:], "=") || strings.HasPrefix(s[n+1:], "==")) {
		n++
	}
	return n
}

func (l *lexer) word() {
	rest := l.Rest()
	n := nameLength(rest)
	if strings.HasPrefix(rest[n:], ":") && !strings.HasPrefix(rest[n:], "::") && !l.Last().Is("?", ".") {
		l.Add(scriptlet.Label, n+1)
		return
	}
	l.Add(scriptlet.Word, n)
}

func (l *lexer) symbol(length int) {
	start := l.At
	l.At++
	name := l.Take(length)
	l.AddSince(start, scriptlet.Symbol, []scriptlet.Part{{Text: name}})
}

// startsValue reports whether a / or % here opens a literal, and is not an operator.
func (l *lexer) startsValue() bool {
	switch last := l.Last(); last.Kind {
	case scriptlet.Newline, scriptlet.Label, scriptlet.Print:
		return true
	case scriptlet.Operator:
		return !last.Is(")", "]", "}")
	case scriptlet.Word:
		spaced := l.At > 0 && l.Text.String()[l.At-1] == ' '
		return isKeyword(last) || spaced && !strings.HasPrefix(l.Rest()[1:], " ")
	}
	return false
}

// percent scans %w[...] and its kin.
func (l *lexer) percent() bool {
	rest := l.Rest()
	letters := scriptlet.WordLength(rest[1:])
	if letters > 1 || len(rest) <= 1+letters || strings.IndexByte("([{<|!/", rest[1+letters]) < 0 {
		return false
	}
	switch rest[1 : 1+letters] {
	case "w", "i":
		l.quoted(scriptlet.Words, 3, false)
	case "r":
		l.quoted(scriptlet.Regexp, 3, true)
	case "q":
		l.quoted(scriptlet.String, 3, false)
	case "Q", "":
		l.quoted(scriptlet.String, 2+letters, true)
	default:
		return false
	}
	return true
}

// heredocTag matches <<TAG, <<-TAG and <<~TAG, with or without quotes.
var heredocTag = regexp.MustCompile(`^<<([-~]?)(['"]?)([A-Z]\w*)['"]?`)

func (l *lexer) heredoc() bool {
	tag := heredocTag.FindStringSubmatch(l.Rest())
	if tag == nil {
		return false
	}
	h := scriptlet.Heredoc{Quoting: scriptlet.Quoting{Raw: true}, Opening: len(tag[0])}
	if tag[2] != "'" {
		h.Quoting = scriptlet.Quoting{Escapes: escapes, Embedded: l.embedded, Continues: true, Lenient: true}
	}
	h.Closes = func(line string) bool { return strings.TrimSpace(line) == tag[3] }
	h.Join = func(lines []source.Text, _ string) source.Text {
		if tag[1] != "~" {
			return source.Concat(lines...)
		}
		return scriptlet.Dedent(lines, leastIndentation(lines))
	}
	l.AddHeredoc(h)
	return true
}

func leastIndentation(lines []source.Text) (least string) {
	found := false
	for _, line := range lines {
		content := trimLeft(line)
		if indent := line.Len() - content.Len(); content.Len() > 0 && (!found || indent < len(least)) {
			least, found = line.String()[:indent], true
		}
	}
	return least
}

// quoted scans a token whose opening, quote included, has the given length.
func (l *lexer) quoted(kind scriptlet.Kind, opening int, interpolates bool) {
	start := l.At
	l.At += opening
	q := scriptlet.Quoting{Close: l.Text.String()[l.At-1], Escapes: `\\`}
	if i := strings.IndexByte("([{<", q.Close); i >= 0 {
		q.Open, q.Close = q.Close, ")]}>"[i]
	}
	switch {
	case kind == scriptlet.Regexp:
		q.Escapes, q.Embedded = "", l.embedded
	case interpolates:
		q.Escapes, q.Embedded, q.Continues, q.Lenient = escapes, l.embedded, true, true
	}
	parts := l.Quoted(q)
	if kind == scriptlet.Regexp {
		l.At += scriptlet.WordLength(l.Rest())
	}
	l.AddSince(start, kind, parts)
}

func (l *lexer) embedded() []scriptlet.Token {
	switch rest := l.Rest(); {
	case strings.HasPrefix(rest, "#{"):
		l.At += 2
		return l.Braced()
	case strings.HasPrefix(rest, "#@") && scriptlet.WordLength(rest[2:]) > 0:
		l.At++
		return []scriptlet.Token{{Kind: scriptlet.Variable, Text: l.Take(1 + scriptlet.WordLength(rest[2:]))}}
	}
	return nil
}

// isKeyword reports whether a token is a reserved word that is no value.
func isKeyword(t scriptlet.Token) bool {
	return t.Is("if", "elsif", "else", "unless", "case", "when", "then", "do", "end", "while", "until", "for", "in",
		"and", "or", "not", "begin", "rescue", "ensure", "def", "return", "next", "break")
}
