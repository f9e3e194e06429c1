package puppet

import (
	"regexp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/engine/internal/template/scriptlet"
)

const (
	operators = "<<| |>> <| |> => +> -> ~> <- <~ == != =~ !~ <= >= << >> @@"
	escapes   = "n\nt\tr\rs $$\\\\"
)

type lexer struct {
	scriptlet.Scanner
	// heredocsEnd is where scanning goes on after the current line, if heredocs follow it.
	heredocsEnd int
}

func newLexer() *lexer {
	l := &lexer{}
	l.Next = l.next
	return l
}

func (l *lexer) next() {
	rest := l.Rest()
	switch c := rest[0]; {
	case c == '\n':
		l.At, l.heredocsEnd = min(max(l.At+1, l.heredocsEnd), l.Text.Len()), 0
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
	start, code := l.At, l.Text
	tag := heredocTag.FindStringSubmatch(l.Rest())
	if tag == nil {
		scriptlet.Fail(l.Take(2).Span(), "this heredoc has no tag")
	}
	opening := l.Take(len(tag[0]))
	if l.heredocsEnd <= l.At {
		line, _, _ := strings.Cut(l.Rest(), "\n")
		l.heredocsEnd = l.At + len(line) + 1
	}
	body, length, closed := heredocBody(code.From(min(l.heredocsEnd, code.Len())), strings.TrimSpace(tag[2]))
	if !closed {
		scriptlet.Fail(opening.Span(), "this heredoc is never closed")
	}
	end := l.heredocsEnd + length
	q := heredocQuoting(tag[3])
	if tag[1] != "" {
		q.Embedded = l.embedded
	}
	l.Text, l.At, l.heredocsEnd = body, 0, 0
	parts := l.Quoted(q)
	l.Text, l.At, l.heredocsEnd = code, start+opening.Len(), end
	l.AddSince(start, scriptlet.String, parts)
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

// heredocBody returns the lines before the closing tag without their margin,
// and the length of the text up to the end of that tag's line.
func heredocBody(text source.Text, tag string) (body source.Text, length int, closed bool) {
	const blanks = " \t"
	var lines []source.Text
	for line := range strings.Lines(text.String()) {
		length += len(line)
		marks, ends := strings.CutSuffix(strings.TrimSpace(line), tag)
		if !ends || strings.Trim(marks, "|-"+blanks) != "" {
			lines = append(lines, text.Slice(length-len(line), length))
			continue
		}
		margin := line[:max(strings.IndexByte(line[:len(line)-len(strings.TrimLeft(line, blanks+"|"))], '|'), 0)]
		for i, line := range lines {
			if strings.HasPrefix(line.String(), margin) {
				lines[i] = line.From(len(margin))
			}
		}
		if body = source.Concat(lines...); strings.Contains(marks, "-") {
			body = body.Slice(0, len(strings.TrimSuffix(strings.TrimSuffix(body.String(), "\n"), "\r")))
		}
		return body, length, true
	}
	return body, length, false
}
