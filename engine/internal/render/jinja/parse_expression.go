package jinja

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// tuple reads one item, or several with commas between them.
func (p *parser) tuple(item func() eval.Node) eval.Node {
	first := p.next
	items := []eval.Node{item()}
	if !p.sees(0, ",") {
		return items[0]
	}
	for p.accept(",") && p.peek(0).kind != closeTag && !p.sees(0, ")") {
		items = append(items, item())
	}
	return tupleOf{items, p.spanSince(first)}
}

func (p *parser) expression() eval.Node {
	defer p.restore(p.deepen())
	first := p.next
	value := p.or()
	for p.sees(0, "if") {
		p.deepen()
		n := &eval.If{Then: value, Else: eval.Literal{Value: eval.Value{Kind: eval.Undefined}}}
		n.Fork.Then = p.spanSince(first)
		p.take()
		condition := p.next
		n.Condition = needed{p.or()}
		n.Fork.At = p.spanSince(condition)
		if p.accept("else") {
			other := p.next
			n.Else = p.expression()
			n.Fork.Else = p.spanSince(other)
		}
		value = n
	}
	return value
}

// chain reads operands with left-associative operators between them.
func (p *parser) chain(operand func() eval.Node, operators ...string) eval.Node {
	defer p.restore(p.depth)
	first := p.next
	left := operand()
	for p.sees(0, operators...) {
		p.deepen()
		operator := p.take().String()
		right := operand()
		switch span := p.spanSince(first); operator {
		case "and", "or":
			left = eval.Logic{Left: needed{left}, Right: needed{right}, Either: operator == "or", Span: span}
		case "~":
			left = eval.Interpolation{left, right}
		default:
			left = arithmetic{left, right, operator, span}
		}
	}
	return left
}

func (p *parser) or() eval.Node      { return p.chain(p.and, "or") }
func (p *parser) and() eval.Node     { return p.chain(p.not, "and") }
func (p *parser) sum() eval.Node     { return p.chain(p.concat, "+", "-") }
func (p *parser) concat() eval.Node  { return p.chain(p.product, "~") }
func (p *parser) product() eval.Node { return p.chain(p.power, "*", "/", "//", "%") }
func (p *parser) power() eval.Node   { return p.chain(p.filtered, "**") }

func (p *parser) not() eval.Node {
	first := p.next
	if !p.accept("not") {
		return p.comparison()
	}
	defer p.restore(p.deepen())
	return eval.Not{Operand: needed{p.not()}, Span: p.spanSince(first)}
}

func (p *parser) comparison() eval.Node {
	defer p.restore(p.depth)
	first := p.next
	whole := p.sum()
	for left, chained := whole, false; p.sees(0, "==", "!=", "<", "<=", ">", ">=", "in") || p.sees(0, "not") && p.sees(1, "in"); chained = true {
		p.deepen()
		negated := p.accept("not")
		operator := p.take().String()
		right := p.sum()
		span := p.spanSince(first)
		var link eval.Node = comparison{needed{left}, needed{right}, operator, span}
		if negated {
			link = eval.Not{Operand: link, Span: span}
		}
		if chained {
			link = eval.Logic{Left: whole, Right: link, Span: span}
		}
		whole, left = link, right
	}
	return whole
}

func (p *parser) filtered() eval.Node {
	defer p.restore(p.depth)
	value := p.signed()
	for first := p.next; p.sees(0, "|", "is", "("); {
		switch p.deepen(); {
		case p.accept("|"):
			value = p.filter(value)
		case p.accept("is"):
			value = p.test(value)
		default:
			value = &call{function: value, arguments: p.arguments(first)}
		}
	}
	return value
}

func (p *parser) signed() eval.Node {
	if !p.sees(0, "-", "+") {
		return p.postfix()
	}
	defer p.restore(p.deepen())
	first := p.next
	sign := p.take()
	factor, _ := strconv.ParseInt(sign.String()+"1", 10, 64)
	return arithmetic{eval.Literal{Value: eval.NewInt(factor, sign.Span())}, p.signed(), "*", p.spanSince(first)}
}

// lastName reads a dotted name, and drops the collection that it starts with.
func (p *parser) lastName() string {
	name := p.name()
	for p.accept(".") {
		name = p.name()
	}
	return name.String()
}

func (p *parser) filter(subject eval.Node) eval.Node {
	first := p.next
	return &filtering{subject: subject, name: p.lastName(), arguments: p.arguments(first)}
}

func (p *parser) test(subject eval.Node) eval.Node {
	first := p.next
	negated := p.accept("not")
	n := &predicate{subject: subject, name: p.lastName()}
	kind := p.peek(0).kind
	if (kind == word || kind == number || kind == quoted || p.sees(0, "[", "{")) && !p.sees(0, "else", "or", "and", "if", "is") {
		n.arguments = arguments{positional: []eval.Node{p.postfix()}, span: p.spanSince(first), engine: p.options.Engine}
	} else {
		n.arguments = p.arguments(first)
	}
	if negated {
		return eval.Not{Operand: n, Span: n.arguments.span}
	}
	return n
}

// arguments reads the arguments, if there are any, of a call that starts at the token first.
func (p *parser) arguments(first int) (a arguments) {
	if p.accept("(") {
		p.commas(")", func() {
			switch {
			case p.accept("*"):
				a.rest = p.expression()
			case p.accept("**"):
				a.more = p.expression()
			case p.peek(0).kind == word && p.sees(1, "="):
				a.names = append(a.names, p.take())
				p.take()
				a.named = append(a.named, p.expression())
			default:
				a.positional = append(a.positional, p.expression())
			}
		})
	}
	a.span, a.engine = p.spanSince(first), p.options.Engine
	return a
}

func (p *parser) postfix() eval.Node {
	defer p.restore(p.depth)
	first := p.next
	value := p.primary()
	for p.sees(0, ".", "[", "(") {
		p.deepen()
		switch {
		case p.accept("["):
			value = p.subscript(value, first)
		case !p.accept("."):
			value = &call{function: value, arguments: p.arguments(first)}
		case p.peek(0).kind == number:
			value = member{value, p.number(), p.spanSince(first)}
		default:
			name := p.name()
			if p.sees(0, "(") {
				value = &methodCall{receiver: value, name: name, arguments: p.arguments(first)}
			} else {
				value = member{value, eval.Literal{Value: eval.NewString(name)}, p.spanSince(first)}
			}
		}
	}
	return value
}

func (p *parser) subscript(container eval.Node, first int) eval.Node {
	var bounds [3]eval.Node
	colons := 0
	for {
		if !p.sees(0, ":", "]") {
			bounds[colons] = p.expression()
		}
		if colons == 2 || !p.accept(":") {
			break
		}
		colons++
	}
	if p.sees(0, ",") {
		p.unsupported("a tuple as an index is not supported")
	}
	p.expect("]")
	if colons == 0 {
		return member{container, bounds[0], p.spanSince(first)}
	}
	return slicing{container, bounds[:], p.spanSince(first)}
}

func (p *parser) primary() eval.Node {
	first := p.next
	switch kind := p.peek(0).kind; {
	case kind == number:
		return p.number()
	case kind == quoted:
		var b source.Builder
		for p.peek(0).kind == quoted {
			if literal := p.take(); p.rawStrings {
				b.Write(literal.Slice(1, literal.Len()-1))
			} else {
				unquote(&b, literal)
			}
		}
		if b.Len() == 0 {
			return eval.Literal{Value: eval.NewString(p.since(first).Slice(1, 1))}
		}
		return eval.Literal{Value: eval.NewString(b.Text())}
	case p.sees(0, "true", "True", "false", "False"):
		text := p.take()
		return eval.Literal{Value: eval.NewBool(text.Len() == len("true"), text.Span())}
	case p.sees(0, "none", "None"):
		return eval.Literal{Value: eval.NewNull(p.take().Span())}
	case kind == word:
		return eval.Name{Text: p.take()}
	}
	return p.bracketed()
}

func (p *parser) bracketed() eval.Node {
	first := p.next
	var keys, values []eval.Node
	switch {
	case p.accept("("):
		if p.accept(")") {
			return tupleOf{span: p.spanSince(first)}
		}
		defer p.expect(")")
		return p.tuple(p.expression)
	case p.accept("["):
		p.commas("]", func() { values = append(values, p.expression()) })
		return eval.ListOf{Items: values, Span: p.spanSince(first)}
	case p.accept("{"):
		p.commas("}", func() {
			keys = append(keys, p.expression())
			p.expect(":")
			values = append(values, p.expression())
		})
		return eval.MapOf{Keys: keys, Values: values, Span: p.spanSince(first)}
	}
	p.fail("expected an expression")
	return nil
}

func (p *parser) number() eval.Node {
	text := p.take()
	if n, err := strconv.ParseInt(text.String(), 0, 64); err == nil {
		return eval.Literal{Value: eval.NewInt(n, text.Span())}
	}
	if f, err := strconv.ParseFloat(text.String(), 64); err == nil && strings.ContainsAny(text.String(), ".eE") {
		return eval.Literal{Value: eval.NewFloat(f, text.Span())}
	}
	return eval.Unsupported{Text: text}
}

// unquote writes the content of a string literal. An escape that Python does not know stays as it is.
func unquote(b *source.Builder, literal source.Text) {
	rest := literal.Slice(1, literal.Len()-1)
	for at := strings.IndexByte(rest.String(), '\\'); at >= 0; at = strings.IndexByte(rest.String(), '\\') {
		b.Write(rest.Slice(0, at))
		rest = rest.From(at)
		length := 2
		switch c := rest.String()[1]; c {
		case '\n':
		case '"', '\'':
			b.Write(rest.Slice(1, 2))
		case '0', '1', '2', '3', '4', '5', '6', '7':
			length = 1 + min(3, run(rest.String()[1:], func(c byte) bool { return '0' <= c && c <= '7' }))
			char, _ := strconv.ParseInt(rest.String()[1:length], 8, 32)
			b.WriteFor(string(rune(char)), rest.Slice(0, length))
		default:
			if char, _, tail, err := strconv.UnquoteChar(rest.String(), 0); err == nil {
				length = rest.Len() - len(tail)
				b.WriteFor(string(char), rest.Slice(0, length))
			} else {
				b.Write(rest.Slice(0, 2))
			}
		}
		rest = rest.From(length)
	}
	b.Write(rest)
}
