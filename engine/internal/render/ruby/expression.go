package ruby

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
)

// condition parses an expression with the loosest operators: and, or and not.
func (p *parser) condition() eval.Node {
	level := func(t scriptlet.Token) int {
		if t.Is("and", "or") {
			return 1
		}
		return 0
	}
	return p.Binary(1, level, p.negation, operation)
}

func (p *parser) negation() eval.Node {
	defer p.Nest()()
	if start := p.At; p.Accept("not") {
		return eval.Not{Operand: p.negation(), Span: p.Since(start)}
	}
	return p.expression()
}

func (p *parser) expression() eval.Node {
	defer p.Nest()()
	start := p.At
	if t := p.Peek(); t.Kind == scriptlet.Word && p.Ahead(1).Is("=", "+=", "-=", "*=", "||=", "&&=") {
		p.locals[t.Text.String()] = true
	}
	left := p.Binary(1, precedence, p.unary, operation)
	at := p.Since(start)
	switch {
	case p.Accept("?"):
		then := p.branch(scriptlet.Arm{Condition: left, At: at})
		p.SkipLines()
		p.Expect(":")
		return scriptlet.Chain([]scriptlet.Arm{then, p.branch(scriptlet.Arm{})})
	case p.Peek().Is("=", "+=", "-=", "*=", "||=", "&&="):
		operator := strings.TrimSuffix(p.Next().Text.String(), "=")
		p.SkipLines()
		value := p.expression()
		if operator != "" {
			value = operation(left, operator, value, p.Since(start))
		}
		return assignment{left, value}
	}
	return left
}

func (p *parser) branch(arm scriptlet.Arm) scriptlet.Arm {
	p.SkipLines()
	start := p.At
	arm.Body = p.expression()
	arm.Stretch = p.Since(start)
	return arm
}

func precedence(t scriptlet.Token) int {
	if t.Kind != scriptlet.Operator {
		return 0
	}
	levels := [...][]string{{"..", "..."}, {"||"}, {"&&"}, {"==", "!=", "===", "=~", "!~", "<=>"}, {"<", "<=", ">", ">="},
		{"|"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}, {"**"}}
	for i, level := range levels {
		if t.Is(level...) {
			return i + 1
		}
	}
	return 0
}

func operation(left eval.Node, operator string, right eval.Node, at source.Span) eval.Node {
	switch operator {
	case "&&", "and", "||", "or":
		return eval.Logic{Left: left, Right: right, Either: operator == "||" || operator == "or", Span: at}
	}
	return &send{receiver: left, name: operator, args: []eval.Node{right}, at: at}
}

func (p *parser) unary() eval.Node {
	defer p.Nest()()
	start := p.At
	switch {
	case p.Accept("!"):
		return eval.Not{Operand: p.unary(), Span: p.Since(start)}
	case p.Accept("defined?"):
		return &send{receiver: p.unary(), name: "defined?", at: p.Since(start)}
	case p.Peek().Is("-") && p.Ahead(1).Kind == scriptlet.Number:
		p.Next()
		return p.postfix(start, &send{receiver: p.primary(), name: "-@", at: p.Since(start)})
	case p.Accept("-"):
		return &send{receiver: p.unary(), name: "-@", at: p.Since(start)}
	}
	return p.postfix(start, p.primary())
}

func (p *parser) postfix(start int, node eval.Node) eval.Node {
	for {
		lines := 0
		for p.Ahead(lines).Kind == scriptlet.Newline {
			lines++
		}
		switch t := p.Ahead(lines); {
		case t.Is(".", "&.") || lines == 0 && t.Is("::"):
			p.At += lines + 1
			p.SkipLines()
			node = p.call(start, &send{receiver: node, name: p.ExpectKind(scriptlet.Word).Text.String(), safe: t.Is("&.")})
		case lines == 0 && p.Accept("["):
			index := &send{receiver: node, name: "[]"}
			p.arguments(index, "]")
			index.at, node = p.Since(start), index
		default:
			return node
		}
	}
}

// call parses the arguments and the block that follow a method's name.
func (p *parser) call(start int, call *send) eval.Node {
	switch t := p.Peek(); {
	case t.Is("(") && (!t.Spaced || p.Ahead(1).Is(")")):
		p.Next()
		p.arguments(call, ")")
	case t.Spaced && startsArgument(t, call.receiver == nil):
		restore := p.head(true)
		for p.argument(call); p.Accept(","); p.argument(call) {
			p.SkipLines()
		}
		restore()
	}
	call.at = p.Since(start)
	if p.Peek().Is("{") || p.Peek().Is("do") && !p.inHead {
		call.block = p.block()
	}
	return call
}

func startsArgument(t scriptlet.Token, bare bool) bool {
	switch t.Kind {
	case scriptlet.Word:
		return !isKeyword(t)
	case scriptlet.Operator:
		return t.Is("(", "[") || bare && t.Is("!")
	}
	return scriptlet.Variable <= t.Kind && t.Kind <= scriptlet.Words
}

func (p *parser) arguments(call *send, closing string) {
	defer p.head(false)()
	p.List(closing, func() { p.argument(call) })
}

func (p *parser) argument(call *send) {
	start := p.At
	switch {
	case p.Accept("&"):
		item := local{"item", p.Since(start)}
		name := p.ExpectKind(scriptlet.Symbol)
		body := &send{receiver: item, name: strings.TrimPrefix(name.Text.String(), ":"), at: p.Since(start)}
		call.block = &Lambda{Parameters: []Parameter{{Name: item.name}}, Body: body, Span: body.at}
		return
	case p.Accept("*"):
		call.args = append(call.args, Splat{p.unary()})
		return
	}
	key, paired := p.key()
	if !paired {
		call.args = append(call.args, key)
		return
	}
	// Pairs among the arguments make one hash.
	if call.pairs == nil {
		call.pairs = &eval.MapOf{Span: p.Since(start)}
		call.args = append(call.args, call.pairs)
	}
	call.pairs.Keys, call.pairs.Values = append(call.pairs.Keys, key), append(call.pairs.Values, p.expression())
}

// key parses an expression, and the "=>" or ":" that makes it the key of a pair.
func (p *parser) key() (key eval.Node, paired bool) {
	if t := p.Peek(); t.Kind == scriptlet.Label {
		key = eval.Literal{Value: symbol(p.Next().Text.Slice(0, t.Text.Len()-1))}
	} else if key = p.expression(); !p.Accept("=>", ":") {
		return key, false
	}
	p.SkipLines()
	return key, true
}

func (p *parser) block() *Lambda {
	opening := p.At
	braces := p.Next().Is("{")
	block := &Lambda{}
	if p.SkipLines(); p.Accept("|") {
		block.Parameters = p.parameters("|")
	}
	if !braces {
		block.Body, block.Span = p.closedBody()
		return block
	}
	block.Body, block.Span = p.body()
	p.Close("}", opening)
	return block
}
