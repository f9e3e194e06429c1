package scriptlet

import (
	"fmt"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// MaxTokens bounds the tokens of one file.
const MaxTokens = 500_000

// Kind is the kind of a token.
type Kind uint8

// The kinds of token. Text is a template's own text, and Print and Close stand
// around the expression of a <%= tag.
const (
	End Kind = iota
	Newline
	Operator
	Word
	Variable
	Number
	String
	Symbol
	Label
	Regexp
	Words
	Text
	Print
	Close
)

// Token is a word of code, or a stretch of a template's text.
type Token struct {
	Kind Kind
	// Spaced says that white space precedes the token.
	Spaced bool
	// Text is the token as it is written.
	Text source.Text
	// Parts are the content of a quoted token.
	Parts []Part
}

// Part is literal text within quotes or, if Code is set, an interpolation.
type Part struct {
	Text source.Text
	Code []Token
}

// Scanner cuts code into tokens. It reports faults by [Fail].
type Scanner struct {
	Text   source.Text
	At     int
	Tokens []Token
	// Next skips white space or a comment, or adds one token.
	Next         func()
	count, depth int
	// heredocsEnd is where scanning goes on after the current line, if heredocs follow it.
	heredocsEnd int
}

// Rest returns what has not been scanned.
func (s *Scanner) Rest() string { return s.Text.String()[s.At:] }

// Take consumes n bytes.
func (s *Scanner) Take(n int) source.Text {
	s.At += n
	return s.Text.Slice(s.At-n, s.At)
}

// Add makes a token of the next n bytes.
func (s *Scanner) Add(kind Kind, n int) {
	s.At += n
	s.AddSince(s.At-n, kind, nil)
}

// AddSince makes a token of what was consumed since start.
func (s *Scanner) AddSince(start int, kind Kind, parts []Part) {
	spaced := start == 0 || strings.IndexByte(" \t\r\n", s.Text.String()[start-1]) >= 0
	s.push(Token{kind, spaced, s.Text.Slice(start, s.At), parts})
}

func (s *Scanner) push(token Token) {
	s.spend(token.Text.Span())
	s.Tokens = append(s.Tokens, token)
}

func (s *Scanner) spend(at source.Span) {
	if s.count++; s.count > MaxTokens {
		exceed(at, MaxTokens, "tokens")
	}
}

func (s *Scanner) nest(at source.Span) (leave func()) {
	if s.depth++; s.depth > eval.MaxDepth {
		exceed(at, eval.MaxDepth, "levels of nesting")
	}
	return func() { s.depth-- }
}

// Last returns the latest token.
func (s *Scanner) Last() Token {
	if len(s.Tokens) == 0 {
		return Token{Kind: Newline}
	}
	return s.Tokens[len(s.Tokens)-1]
}

// SkipLine consumes up to the end of the line.
func (s *Scanner) SkipLine() {
	line, _, _ := strings.Cut(s.Rest(), "\n")
	s.At += len(line)
}

// AddOperator adds the first of the blank-separated operators that the rest
// starts with, or else one byte.
func (s *Scanner) AddOperator(operators string) {
	for operator := range strings.SplitSeq(operators, " ") {
		if strings.HasPrefix(s.Rest(), operator) {
			s.Add(Operator, len(operator))
			return
		}
	}
	s.Add(Operator, 1)
}

// AddNumber adds a number in any base, with its fraction.
func (s *Scanner) AddNumber() {
	rest := s.Rest()
	n := WordLength(rest)
	if n+1 < len(rest) && rest[n] == '.' && IsDigit(rest[n+1]) {
		n += 1 + WordLength(rest[n+1:])
	}
	s.Add(Number, n)
}

// Code scans a text that is all code.
func (s *Scanner) Code(text source.Text) {
	for s.Text, s.At, s.heredocsEnd = text, 0, 0; s.At < text.Len(); {
		if strings.HasPrefix(s.Rest(), "<%") {
			Fail(text.Slice(0, 0).Span(), "this tag is not closed before the next one starts")
		}
		s.Next()
	}
}

// Template scans text and tags.
func (s *Scanner) Template(text source.Text, trim Trim) {
	for segment := range segments(text, trim) {
		end := segment.text.From(segment.text.Len())
		switch segment.kind {
		case literal:
			s.push(Token{Kind: Text, Text: segment.text})
		case expression:
			s.push(Token{Kind: Print, Text: segment.text})
			s.Code(segment.text)
			s.push(Token{Kind: Close, Text: end})
		case statement:
			s.Code(segment.text)
		case comment:
		}
		if trim != EPP {
			s.push(Token{Kind: Newline, Text: end})
		}
	}
}

// Braced scans the code of an interpolation, and its closing brace.
func (s *Scanner) Braced() []Token {
	start, outer := s.Text.Slice(s.At-1, s.At).Span(), s.Tokens
	defer s.nest(start)()
	s.Tokens = []Token{}
	for open := 0; open > 0 || !strings.HasPrefix(s.Rest(), "}"); s.Next() {
		switch rest := s.Rest(); {
		case rest == "":
			// Puppet accepts this in a heredoc, so it is not a certain fault.
			panic(&source.Error{Span: start, Message: "this interpolation is never closed", Unevaluated: true})
		case rest[0] == '{':
			open++
		case rest[0] == '}':
			open--
		}
	}
	code := s.Tokens
	s.Tokens, s.At = outer, s.At+1
	return code
}

// WordLength returns how many letters, digits and underscores s starts with.
func WordLength(s string) int {
	for i, c := range []byte(s) {
		if !IsDigit(c) && c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') {
			return i
		}
	}
	return len(s)
}

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsCapital reports whether a name starts with a capital, after any "::".
func IsCapital(name string) bool {
	name = strings.TrimPrefix(name, "::")
	return name != "" && 'A' <= name[0] && name[0] <= 'Z'
}

// Fail stops scanning or parsing, up to the nearest [Try].
func Fail(at source.Span, message string) { panic(&source.Error{Span: at, Message: message}) }

func exceed(at source.Span, limit int, what string) {
	panic(&source.Error{Span: at, Message: fmt.Sprintf("the file has more than %d %s", limit, what), Limit: true})
}

// Try returns the fault that stops read, if any.
func Try(read func()) (fault *source.Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *source.Error:
			fault = cause
		default:
			panic(cause)
		}
	}()
	read()
	return nil
}
