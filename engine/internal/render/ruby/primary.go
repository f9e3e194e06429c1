package ruby

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
)

func (p *parser) primary() eval.Node {
	start := p.At
	switch t := p.Peek(); t.Kind {
	case scriptlet.Number:
		return scriptlet.NumberOf(p.Next())
	case scriptlet.String:
		text := p.Quoted(p.Next(), p.statements)
		for p.Peek().Kind == scriptlet.String {
			text = eval.Interpolation{text, p.Quoted(p.Next(), p.statements)}
		}
		return text
	case scriptlet.Symbol:
		// Older Puppets give templates these two in place of nil.
		if name := p.Next().Text.String(); name == ":undef" || name == ":undefined" {
			return eval.Literal{Value: eval.NewNull(t.Text.Span())}
		}
		return eval.Literal{Value: symbol(content(t))}
	case scriptlet.Regexp:
		written := p.Next().Text.String()
		flags := written[strings.LastIndexAny(written, "/)]}>|!")+1:]
		return Pattern{Source: p.Quoted(t, p.statements), flags: flags}
	case scriptlet.Words:
		return words{content(p.Next())}
	case scriptlet.Variable:
		if strings.HasPrefix(t.Text.String(), "$") {
			// Globals, such as the groups of the last match, are not kept.
			return eval.Unsupported{Text: p.Next().Text}
		}
		return local{p.Next().Text.String(), t.Text.Span()}
	case scriptlet.Word:
		return p.word()
	}
	switch {
	case p.Accept("::"):
		return p.constant(start, p.ExpectKind(scriptlet.Word))
	case p.Accept("("):
		body, _ := p.body()
		p.Expect(")")
		return body
	case p.Accept("["):
		var list send
		p.arguments(&list, "]")
		return ListOf{list.args, p.Since(start)}
	}
	return p.hash()
}

// content returns the text of a quoted token that has no interpolations.
func content(t scriptlet.Token) source.Text {
	if len(t.Parts) == 0 {
		return source.Mapped("", t.Text.Span())
	}
	return t.Parts[0].Text
}

func (p *parser) hash() eval.Node {
	start := p.At
	if !p.Accept("{") {
		p.Unexpected()
	}
	var hash eval.MapOf
	p.List("}", func() {
		key, paired := p.key()
		if !paired {
			p.Unexpected()
		}
		hash.Keys, hash.Values = append(hash.Keys, key), append(hash.Values, p.expression())
	})
	hash.Span = p.Since(start)
	return hash
}

func (p *parser) word() eval.Node {
	start, t := p.At, p.Next()
	name, at := t.Text.String(), t.Text.Span()
	switch name {
	case "nil":
		return eval.Literal{Value: eval.NewNull(at)}
	case "true", "false":
		return eval.Literal{Value: eval.NewBool(name == "true", at)}
	case "if", "unless":
		return p.conditional(name == "unless")
	case "case":
		return p.caseOf()
	case "for":
		return p.forLoop()
	case "while", "until":
		return p.whileLoop(name == "until")
	case "begin":
		body, _ := p.closedBody()
		return body
	case "def":
		return p.definition()
	case "next":
		return p.jump(eval.Continue)
	case "break":
		return p.jump(eval.Break)
	case "return":
		return p.jump(eval.Return)
	case "not":
		return eval.Not{Operand: p.unary(), Span: p.Since(start)}
	}
	switch {
	case isKeyword(t):
		p.At--
		p.Unexpected()
	case p.locals[name] && !p.Peek().Is("("):
		return local{name, at}
	case scriptlet.IsCapital(name) && !p.Peek().Is("("):
		return p.constant(start, t)
	}
	return p.call(start, &send{name: name})
}

func (p *parser) constant(start int, first scriptlet.Token) eval.Node {
	names := []string{first.Text.String()}
	for p.Peek().Is("::") && scriptlet.IsCapital(p.Ahead(1).Text.String()) {
		p.Next()
		names = append(names, p.Next().Text.String())
	}
	return eval.Literal{Value: class(strings.Join(names, "::"), p.Since(start))}
}
