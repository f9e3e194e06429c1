package scriptlet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Parser walks over tokens. It reports faults by [Fail].
type Parser struct {
	Tokens []Token
	At     int
	// Refuses reports whether an unexpected token is surely a syntax error in the real language too. If not, this
	// parser may just lack support for the syntax.
	Refuses func(found Token) bool
	// reach is the furthest byte that a consumed token covers. A heredoc's text
	// lies after the tokens that follow it.
	reach, depth int
}

// Ahead returns the token n places after the next.
func (p *Parser) Ahead(n int) Token {
	if p.At+n < len(p.Tokens) {
		return p.Tokens[p.At+n]
	}
	if len(p.Tokens) == 0 {
		return Token{}
	}
	last := p.Tokens[len(p.Tokens)-1].Text
	return Token{Text: last.From(last.Len())}
}

// Peek returns the next token.
func (p *Parser) Peek() Token { return p.Ahead(0) }

// Next consumes a token.
func (p *Parser) Next() Token {
	token := p.Peek()
	if token.Kind == End {
		p.Unexpected()
	}
	p.At++
	if token.Kind != Print {
		p.reach = max(p.reach, token.Text.Span().End)
	}
	if len(token.Parts) > 0 {
		p.reach = max(p.reach, token.Parts[len(token.Parts)-1].Text.Span().End)
	}
	return token
}

// Is reports whether the token is one of the given operators or words.
func (t Token) Is(spellings ...string) bool {
	return (t.Kind == Operator || t.Kind == Word) && slices.Contains(spellings, t.Text.String())
}

// Accept consumes the next token if it is one of the given operators or words.
func (p *Parser) Accept(spellings ...string) bool {
	found := p.Peek().Is(spellings...)
	if found {
		p.Next()
	}
	return found
}

// Expect consumes an operator or word that must follow.
func (p *Parser) Expect(spelling string) {
	if !p.Accept(spelling) {
		p.fail(fmt.Sprintf("expected %q", spelling))
	}
}

// ExpectKind consumes a token of a kind that must follow.
func (p *Parser) ExpectKind(kind Kind) Token {
	if p.Peek().Kind != kind {
		p.Unexpected()
	}
	return p.Next()
}

// Unexpected fails at the next token.
func (p *Parser) Unexpected() {
	if p.Refuses(p.Peek()) {
		p.fail("this is not expected here")
	}
	p.fail("this syntax is wrong, or is not supported")
}

func (p *Parser) fail(message string) {
	panic(&source.Error{Span: p.Peek().Text.Span(), Message: message, Unevaluated: !p.Refuses(p.Peek())})
}

// Close consumes the bracket or word that ends a block. If the text ends first, the fault is at the block's start.
func (p *Parser) Close(spelling string, start int) {
	if next := p.Peek(); next.Kind == End && p.Refuses(next) {
		Fail(p.Tokens[start].Text.Span(), fmt.Sprintf("this is never closed: expected %q", spelling))
	}
	p.Expect(spelling)
}

// SkipLines consumes line ends.
func (p *Parser) SkipLines() {
	for p.Peek().Kind == Newline {
		p.At++
	}
}

// Since returns the stretch from the token at start to the latest one. It is
// nowhere if none was consumed.
func (p *Parser) Since(start int) source.Span {
	if start >= p.At {
		return source.Span{}
	}
	span := p.Tokens[start].Text.Span()
	span.End = max(span.End, p.reach)
	return span
}

// Nest counts a level of nesting, until the returned function is called.
func (p *Parser) Nest() (leave func()) {
	if p.depth++; p.depth > eval.MaxDepth {
		exceed(p.Peek().Text.Span(), eval.MaxDepth, "levels of nesting")
	}
	return func() { p.depth-- }
}

// List calls item for each member of a comma-separated list, and consumes the bracket that ends it.
func (p *Parser) List(closing string, item func()) {
	for p.SkipLines(); !p.Accept(closing); p.SkipLines() {
		item()
		if p.SkipLines(); !p.Peek().Is(closing) {
			p.Expect(",")
		}
	}
}

// Binary parses operands with operators between them. level gives an operator's
// precedence, from 1 for the loosest, and 0 for any other token.
func (p *Parser) Binary(least int, level func(Token) int, operand func() eval.Node, join func(left eval.Node, operator string, right eval.Node, at source.Span) eval.Node) eval.Node {
	start := p.At
	left := operand()
	for level(p.Peek()) >= least {
		operator := p.Next()
		p.SkipLines()
		right := p.Binary(level(operator)+1, level, operand, join)
		left = join(left, operator.Text.String(), right, p.Since(start))
	}
	return left
}

// Quoted returns the string that a quoted token gives. code parses an interpolation.
func (p *Parser) Quoted(token Token, code func() eval.Node) eval.Node {
	if len(token.Parts) == 0 {
		return eval.Literal{Value: eval.NewString(source.Mapped("", token.Text.Span()))}
	}
	parts := make(eval.Interpolation, len(token.Parts))
	for i, part := range token.Parts {
		if part.Code == nil {
			parts[i] = eval.Literal{Value: eval.NewString(part.Text)}
			continue
		}
		parts[i] = p.within(part.Code, code)
	}
	if len(parts) == 1 && token.Parts[0].Code == nil {
		return parts[0]
	}
	return parts
}

func (p *Parser) within(tokens []Token, parse func() eval.Node) eval.Node {
	outer, at, reach := p.Tokens, p.At, p.reach
	defer func() { p.Tokens, p.At, p.reach = outer, at, max(reach, p.reach) }()
	p.Tokens, p.At, p.reach = tokens, 0, 0
	if len(tokens) == 0 {
		return nil
	}
	node := parse()
	if p.Peek().Kind != End {
		p.Unexpected()
	}
	return node
}

// Output parses a template's text or a <%= tag, if one is next. An expression
// that kubevet cannot parse is unknown.
func (p *Parser) Output(expression func() eval.Node) (eval.Node, bool) {
	switch token := p.Peek(); token.Kind {
	case Text:
		return eval.Verbatim{Text: p.Next().Text}, true
	case Print:
		p.Next()
		start, code := p.At, token.Text.TrimSpace()
		var value eval.Node
		fault := Try(func() {
			value = expression()
			p.SkipLines()
			p.ExpectKind(Close)
		})
		if fault != nil {
			// Pass on a real fault. Also give up if the expression ran into later tags, since parsing those again would
			// take exponential time.
			if !fault.Unevaluated || slices.ContainsFunc(p.Tokens[start:p.At], func(t Token) bool { return t.Kind == Close }) {
				panic(fault)
			}
			for p.Next().Kind != Close {
				continue
			}
			value = eval.Unsupported{Text: code}
		}
		return eval.Print{Value: value, Span: code.Span()}, true
	}
	return nil, false
}

// Arm is one arm of an if, a case or a selector. The last may have no condition.
type Arm struct {
	Condition, Body eval.Node
	// At is where the condition is written, and Stretch where the body is.
	At, Stretch source.Span
	Likely      bool
}

// Chain returns the node that takes the first arm whose condition holds.
func Chain(arms []Arm) eval.Node {
	var rest eval.Node
	var stretch source.Span
	for _, arm := range slices.Backward(arms) {
		if arm.Condition == nil {
			rest, stretch = arm.Body, arm.Stretch
			continue
		}
		fork := eval.Fork{At: arm.At, Then: arm.Stretch, Else: stretch, Likely: arm.Likely}
		rest = &eval.If{Fork: fork, Condition: arm.Condition, Then: arm.Body, Else: rest}
		first, last := arm.At, cmp.Or(stretch, arm.Stretch, arm.At)
		stretch = source.Span{File: first.File, Start: min(first.Start, last.Start), End: max(first.End, last.End)}
	}
	return rest
}

// NumberOf returns the value of a number token.
func NumberOf(token Token) eval.Node {
	digits, at := token.Text.String(), token.Text.Span()
	if n, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return eval.Literal{Value: eval.NewInt(n, at)}
	}
	if f, err := strconv.ParseFloat(digits, 64); err == nil && strings.ContainsAny(digits, ".eE") {
		return eval.Literal{Value: eval.NewFloat(f, at)}
	}
	return eval.Unsupported{Text: token.Text}
}

// Guard turns the statement "a and b" into a branch, since b may have effects.
func Guard(statement eval.Node) eval.Node {
	logic, ok := statement.(eval.Logic)
	if !ok {
		return statement
	}
	return guard(logic)
}

type guard eval.Logic

func (n guard) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	v := r.Eval(n.Left, s)
	if r.Truth(v) != eval.Maybe {
		return eval.Logic{Left: eval.Literal{Value: v}, Right: n.Right, Either: n.Either, Span: n.Span}.Eval(r, s)
	}
	r.Branch(eval.Fork{At: n.Span, Then: n.Span}, v, func(holds bool) {
		if holds != n.Either {
			v = r.Eval(n.Right, s)
		}
	})
	return v
}
