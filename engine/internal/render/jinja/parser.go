package jinja

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// parser reads tokens. After a failure it stays at the end of the file, so every loop ends.
type parser struct {
	text    source.Text
	options Options
	tokens  []token
	next    int
	depth   int
	failure *source.Error
	blocks  map[string]eval.Block
	// rawStrings says that a backslash in a string is a character like any other.
	rawStrings bool
}

func (p *parser) peek(ahead int) token { return p.tokens[min(p.next+ahead, len(p.tokens)-1)] }

func (p *parser) textOf(t token) source.Text { return p.text.Slice(t.start, t.end) }

func (p *parser) take() source.Text {
	t := p.peek(0)
	p.next = min(p.next+1, len(p.tokens)-1)
	return p.textOf(t)
}

// sees reports whether a token is one of some words or symbols.
func (p *parser) sees(ahead int, spellings ...string) bool {
	t := p.peek(ahead)
	return (t.kind == word || t.kind == symbol) && slices.Contains(spellings, p.text.String()[t.start:t.end])
}

func (p *parser) accept(spelling string) bool {
	found := p.sees(0, spelling)
	if found {
		p.take()
	}
	return found
}

func (p *parser) expect(spelling string) {
	if !p.accept(spelling) {
		p.fail("expected " + spelling)
	}
}

func (p *parser) name() source.Text {
	if p.peek(0).kind != word {
		p.fail("expected a name")
	}
	return p.take()
}

func (p *parser) close() {
	if p.peek(0).kind != closeTag && p.failure == nil {
		// If the next token is on a later line, the tag was left unclosed, so blame its last token and not the text
		// after it.
		blamed, last := p.peek(0), p.tokens[max(p.next-1, 0)]
		if strings.Contains(p.text.String()[min(last.end, blamed.start):blamed.start], "\n") {
			blamed = last
		}
		p.failAt(blamed, "expected the end of the tag")
	}
	p.take()
}

func (p *parser) fail(message string) { p.failAt(p.peek(0), message) }

func (p *parser) failAt(t token, message string) {
	if p.failure == nil {
		p.failure = &source.Error{Span: p.textOf(t).Span().Or(p.text.Span()), Message: message, Limit: p.depth > eval.MaxDepth}
	}
	p.next = len(p.tokens) - 1
}

// unsupported fails at syntax that Jinja has, and this parser lacks.
func (p *parser) unsupported(message string) {
	if p.failure == nil {
		p.fail(message)
		p.failure.Unevaluated = true
	}
}

// deepen counts a level of the tree. It returns the former depth, for restore.
func (p *parser) deepen() int {
	if p.depth++; p.depth > eval.MaxDepth {
		p.fail(fmt.Sprintf("the template is nested more than %d levels deep", eval.MaxDepth))
	}
	return p.depth - 1
}

func (p *parser) restore(depth int) { p.depth = depth }

// since returns the text from a token up to the last one taken.
func (p *parser) since(first int) source.Text {
	start := p.tokens[first].start
	return p.text.Slice(start, max(start, p.tokens[max(p.next-1, 0)].end))
}

// spanSince is the span of since, or the zero span if no token was taken.
func (p *parser) spanSince(first int) source.Span {
	if p.next <= first {
		return source.Span{}
	}
	return p.since(first).Span()
}

// commas calls item for each member of a list that ends with closer.
func (p *parser) commas(closer string, item func()) {
	for p.failure == nil && !p.accept(closer) {
		if item(); !p.sees(0, closer) {
			p.expect(",")
		}
	}
}
