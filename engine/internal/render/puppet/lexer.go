package puppet

import (
	"regexp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
)

const (
	operators = "<<| |>> <| |> => +> -> ~> <- <~ == != =~ !~ <= >= << >> @@ += -="
	escapes   = "n\nt\tr\rs $$\\\\"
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
	case c == '\n':
		l.At++
		l.EndLine()
	case c == ' ' || c == '\t' || c == '\r':
		l.At++
	case strings.HasPrefix(rest, "\u00a0"):
		l.At += len("\u00a0")
	case c == '#':
		l.SkipLine()
	case strings.HasPrefix(rest, "/*"):
		comment, _, closed := strings.Cut(rest[2:], "*/")
		if !closed {
			scriptlet.Fail(l.Take(2).Span(), "this comment is never closed")
		}
		l.At += len(comment) + len("/**/")
	case scriptlet.IsDigit(c):
		l.AddNumber()
	case c == '$':
		l.Add(scriptlet.Variable, 1+nameLength(rest[1:]))
	case nameLength(rest) > 0:
		l.Add(scriptlet.Word, bareWordLength(rest))
	case c == '\'':
		l.quoted(scriptlet.String, scriptlet.Quoting{Close: c, Escapes: `\\`})
	case c == '"':
		l.quoted(scriptlet.String, scriptlet.Quoting{Close: c, Escapes: escapes + "''", Continues: true, Embedded: l.embedded})
	case c == '/' && l.startsValue():
		l.quoted(scriptlet.Regexp, scriptlet.Quoting{Close: c})
	case strings.HasPrefix(rest, "@("):
		l.heredoc()
	default:
		l.AddOperator(operators)
	}
}

// nameLength returns the length of the name that s starts with, such as ::a::b.
func nameLength(s string) int {
	n := scriptlet.WordLength(s)
	for strings.HasPrefix(s[n:], "::") && scriptlet.WordLength(s[n+2:]) > 0 {
		n += 2 + scriptlet.WordLength(s[n+2:])
	}
	return n
}

// bareWordLength is nameLength for a word that may have dashes within it.
func bareWordLength(s string) int {
	n := nameLength(s)
	for strings.HasPrefix(s[n:], "-") && nameLength(s[n+1:]) > 0 {
		n += 1 + nameLength(s[n+1:])
	}
	return n
}

// startsValue tells a / that opens a regular expression from one that divides.
func (l *lexer) startsValue() bool {
	switch last := l.Last(); last.Kind {
	case scriptlet.Operator:
		return !last.Is(")", "]", "|>", "|>>")
	case scriptlet.Word:
		return last.Is("node", "if", "elsif", "unless", "and", "or", "in", "case")
	default:
		return last.Kind == scriptlet.Newline || last.Kind == scriptlet.Print
	}
}

func (l *lexer) quoted(kind scriptlet.Kind, q scriptlet.Quoting) {
	start := l.At
	l.At++
	l.AddSince(start, kind, l.Quoted(q))
}

func (l *lexer) embedded() []scriptlet.Token {
	switch rest := l.Rest(); {
	case strings.HasPrefix(rest, "${"):
		l.At += 2
		// Within the braces, a name that starts the expression is a variable, unless it is called.
		code := l.Braced()
		if len(code) > 0 && (code[0].Kind == scriptlet.Word || code[0].Kind == scriptlet.Number) && (len(code) == 1 || code[1].Is("[", ".")) {
			code[0].Kind = scriptlet.Variable
		}
		return code
	case rest[0] == '$' && nameLength(rest[1:]) > 0:
		return []scriptlet.Token{{Kind: scriptlet.Variable, Text: l.Take(1 + nameLength(rest[1:]))}}
	}
	return nil
}

// heredocTag matches @("TAG":syntax/escapes).
var heredocTag = regexp.MustCompile(`^@\(\s*("?)([^":/\r\n)]+)"?\s*(?::[\w.+ ]*)?(/[\w$ ]*)?\)`)

func (l *lexer) heredoc() {
	tag := heredocTag.FindStringSubmatch(l.Rest())
	if tag == nil {
		scriptlet.Fail(l.Take(2).Span(), "this heredoc has no tag")
	}
	h := scriptlet.Heredoc{Quoting: heredocQuoting(tag[3]), Opening: len(tag[0]), Join: heredocText}
	if tag[1] != "" {
		h.Embedded = l.embedded
	}
	h.Closes = func(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), strings.TrimSpace(tag[2])) }
	l.AddHeredoc(h)
}

// heredocQuoting turns on the escapes that follow the slash, or all if none do.
func heredocQuoting(flags string) (q scriptlet.Quoting) {
	if flags == "" {
		return scriptlet.Quoting{Raw: true}
	}
	all := strings.TrimSpace(flags) == "/"
	for i := 0; i < len(escapes); i += 2 {
		if all || escapes[i] == '\\' || strings.IndexByte(flags, escapes[i]) >= 0 {
			q.Escapes += escapes[i : i+2]
		}
	}
	q.Continues = all || strings.Contains(flags, "L")
	return q
}

// heredocText obeys the marks before the closing tag: | sets the margin, and - drops the last line end.
func heredocText(lines []source.Text, closing string) source.Text {
	marks := closing[:len(closing)-len(strings.TrimLeft(closing, "|- \t"))]
	text := scriptlet.Dedent(lines, marks[:max(strings.IndexByte(marks, '|'), 0)])
	if strings.Contains(marks, "-") {
		return text.Slice(0, len(strings.TrimSuffix(strings.TrimSuffix(text.String(), "\n"), "\r")))
	}
	return text
}
