package hcl

import (
	"fmt"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

const (
	// maxCopying bounds the bytes that the library moves when it joins the lines of templates, which takes quadratic time.
	maxCopying = 1 << 31
	// bytesPerPart is the size of a template's part in the library's list of them.
	bytesPerPart = 16
	// maxWords bounds the words and signs of a text. The library needs some hundred bytes for each.
	maxWords = 500_000
)

// level is an open bracket or quote.
type level struct {
	closer hclsyntax.TokenType
	// lines says that a line end finishes an item.
	lines bool
	// depth is that of the parser's recursion at the start of an item, and extra what operators and directives have added since.
	depth, extra int
	// run is the length of the latest literal text, and joins counts the pieces of it and of earlier ones that are joined.
	run, joins int
}

func closerOf(opener hclsyntax.TokenType) hclsyntax.TokenType {
	switch opener {
	case hclsyntax.TokenOBrace:
		return hclsyntax.TokenCBrace
	case hclsyntax.TokenOBrack:
		return hclsyntax.TokenCBrack
	case hclsyntax.TokenOParen:
		return hclsyntax.TokenCParen
	case hclsyntax.TokenOQuote:
		return hclsyntax.TokenCQuote
	case hclsyntax.TokenOHeredoc:
		return hclsyntax.TokenCHeredoc
	case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		return hclsyntax.TokenTemplateSeqEnd
	}
	return hclsyntax.TokenNil
}

// withinLimits refuses a text that would overflow the parser's stack, or keep it busy for long.
func withinLimits(text source.Text, lex lexer) *source.Error {
	if text.Len() > maxWords && countWords(text.String()) > maxWords {
		return &source.Error{Span: text.Slice(0, 1).Span(), Message: fmt.Sprintf("the file has more than %d words and signs", maxWords), Limit: true}
	}
	tokens, _ := lex([]byte(text.String()), "", hcl.InitialPos)
	levels, copying := []level{{lines: true}}, 0
	for i, token := range tokens {
		top := &levels[len(levels)-1]
		copying += top.count(token, tokens[i+1:])
		switch closer := closerOf(token.Type); {
		case top.depth+top.extra > eval.MaxDepth:
			return tooDeep(within(text, token.Range).Span())
		case copying > maxCopying:
			return &source.Error{Span: within(text, token.Range).Span(), Message: "the template has too many lines to be read", Limit: true}
		case closer != hclsyntax.TokenNil:
			lines := token.Type == hclsyntax.TokenOBrace && firstWord(tokens[i+1:]) != "for"
			levels = append(levels, level{closer: closer, lines: lines, depth: top.depth + top.extra + 1})
		case token.Type == top.closer && len(levels) > 1:
			levels = levels[:len(levels)-1]
		}
	}
	return nil
}

func countWords(s string) (count int) {
	inWord := false
	for _, c := range s {
		continues := inWord
		if inWord = c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c); c != ' ' && (!inWord || !continues) {
			count++
		}
	}
	return count
}

func tooDeep(at source.Span) *source.Error {
	return &source.Error{Span: at, Message: fmt.Sprintf("the file has more than %d levels of nesting", eval.MaxDepth), Limit: true}
}

// count notes what a token adds to the depth, and returns what it adds to the copying.
func (l *level) count(token hclsyntax.Token, rest hclsyntax.Tokens) (copying int) {
	switch token.Type {
	case hclsyntax.TokenStringLit, hclsyntax.TokenQuotedLit:
		if l.run > 0 {
			l.joins++
		}
		l.run += len(token.Bytes)
		return l.run + l.joins*bytesPerPart
	case hclsyntax.TokenQuestion, hclsyntax.TokenBang, hclsyntax.TokenMinus:
		l.extra++
	case hclsyntax.TokenOBrack:
		if firstWord(rest) == "*" {
			l.extra++
		}
	case hclsyntax.TokenComma:
		l.extra = 0
	case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		if l.lines && token.Bytes[len(token.Bytes)-1] == '\n' {
			l.extra = 0
		}
	case hclsyntax.TokenTemplateControl:
		switch firstWord(rest) {
		case "if", "for":
			l.extra++
		case "endif", "endfor":
			l.extra = max(l.extra-1, 0)
		}
	}
	l.run = 0
	return l.joins * bytesPerPart
}

func firstWord(tokens hclsyntax.Tokens) string {
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			return string(token.Bytes)
		}
	}
	return ""
}
