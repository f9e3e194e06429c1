package puppet

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
)

func (p *parser) expression() eval.Node {
	defer p.Nest()()
	left := p.Binary(1, levels([]string{"or"}, []string{"and"}), p.selection, operation)
	if !p.Accept("=") {
		return left
	}
	targets := []eval.Node{left}
	list, unpacks := left.(ruby.ListOf)
	if unpacks {
		targets = list.Items
	}
	n := assignment{unpacks: unpacks}
	for _, target := range targets {
		v, _ := target.(variable)
		n.names = append(n.names, v.name)
		if known := p.definition.assigners[v.name]; len(known) == 0 || known[len(known)-1] != p.current {
			p.definition.assigners[v.name] = append(known, p.current)
		}
	}
	n.value = p.expression()
	return n
}

// levels gives the precedence of operators that are listed from the loosest.
func levels(operators ...[]string) func(scriptlet.Token) int {
	return func(t scriptlet.Token) int {
		return 1 + slices.IndexFunc(operators, func(level []string) bool { return t.Is(level...) })
	}
}

var precedence = levels([]string{"<", "<=", ">", ">="}, []string{"==", "!="}, []string{"<<", ">>"},
	[]string{"+", "-"}, []string{"*", "/", "%"}, []string{"=~", "!~"}, []string{"in"})

func operation(left eval.Node, operator string, right eval.Node, at source.Span) eval.Node {
	if operator == "and" || operator == "or" {
		return eval.Not{Operand: eval.Not{Operand: eval.Logic{Left: left, Right: right, Either: operator == "or", Span: at}, Span: at}, Span: at}
	}
	return binary{operator, left, right, at}
}

// selection parses an operand of "and" and "or", which may be a selector.
func (p *parser) selection() eval.Node {
	start := p.At
	node := p.Binary(1, precedence, p.unary, operation)
	for p.Peek().Is("?") {
		unmatched := scriptlet.Arm{Body: &call{name: "fail", at: p.Next().Text.Span()}}
		node = p.choice(node, unmatched, func() (eval.Node, source.Span) {
			p.Expect("=>")
			start := p.At
			value := p.expression()
			defer p.Accept(",")
			return value, p.Since(start)
		})
		for node = p.postfix(start, node); precedence(p.Peek()) > 0; {
			operator := p.Next()
			node = operation(node, operator.Text.String(), p.Binary(precedence(operator)+1, precedence, p.unary, operation), p.Since(start))
		}
	}
	return node
}

// choice parses the arms of a case or a selector. body parses what follows an arm's patterns.
func (p *parser) choice(subject eval.Node, otherwise scriptlet.Arm, body func() (eval.Node, source.Span)) eval.Node {
	choice := &ruby.Case{Subject: subject, Equal: equal}
	var arms []scriptlet.Arm
	for p.Expect("{"); !p.Accept("}"); {
		start, test, isDefault := p.At, ruby.When{Case: choice}, false
		for more := true; more; more = p.Accept(",") {
			isDefault = isDefault || p.Peek().Is("default")
			test.Patterns = append(test.Patterns, p.expression())
		}
		test.At = p.Since(start)
		arm := scriptlet.Arm{At: test.At}
		if arm.Body, arm.Stretch = body(); isDefault {
			otherwise = arm
			continue
		}
		arm.Condition = test
		arms = append(arms, arm)
	}
	choice.Arms = scriptlet.Chain(append(arms, otherwise))
	return choice
}

func (p *parser) unary() eval.Node {
	defer p.Nest()()
	start := p.At
	switch {
	case p.Accept("!"):
		return eval.Not{Operand: p.unary(), Span: p.Since(start)}
	case p.Accept("-"):
		return binary{"-", eval.Literal{Value: eval.NewInt(0, source.Span{})}, p.unary(), p.Since(start)}
	case p.Accept("*"):
		return ruby.Splat{List: p.unary()}
	}
	return p.postfix(start, p.primary())
}

func (p *parser) postfix(start int, node eval.Node) eval.Node {
	for {
		switch t := p.Peek(); {
		case t.Is("[") && !t.Spaced:
			p.Next()
			node = indexed(node, p.items("]"), p.Since(start))
		case p.Accept("."):
			node = p.call(start, p.ExpectKind(scriptlet.Word).Text.String(), node)
		case p.Accept("<|", "<<|"):
			node = p.collector(node)
		default:
			return node
		}
	}
}

// collector parses the query that follows a type.
func (p *parser) collector(of eval.Node) eval.Node {
	n := collector{Unsupported: eval.Unsupported{Text: p.Tokens[p.At-1].Text}}
	if t, ok := of.(dataType); ok {
		n.kind = t.name
	}
	if p.Peek().Is("title") && p.Ahead(1).Is("==") && p.Ahead(3).Is("|>", "|>>") {
		p.At += 2
		n.title = p.primary()
	}
	for !p.Accept("|>", "|>>") {
		p.Next()
	}
	return n
}

func indexed(node eval.Node, keys []eval.Node, at source.Span) eval.Node {
	if t, ok := node.(dataType); ok {
		return dataType{t.name, keys, at}
	}
	return access{node, keys, at}
}

func (p *parser) items(closing string) (items []eval.Node) {
	// Pairs without braces make one hash.
	var pairs *eval.MapOf
	p.List(closing, func() {
		start, item := p.At, p.expression()
		if !p.Accept("=>") {
			items = append(items, item)
			return
		}
		if pairs == nil {
			pairs = &eval.MapOf{Span: p.Since(start)}
			items = append(items, pairs)
		}
		pairs.Keys, pairs.Values = append(pairs.Keys, item), append(pairs.Values, p.expression())
	})
	return items
}

// call parses the arguments and the lambda that follow a function's name.
func (p *parser) call(start int, name string, args ...eval.Node) eval.Node {
	c := &call{name: strings.TrimPrefix(name, "::"), args: args}
	if p.Accept("(") {
		c.args = append(c.args, p.items(")")...)
	}
	c.at = p.Since(start)
	// The bar that ends a list of parameters is followed by no parameter.
	if next := p.Ahead(1); p.Peek().Is("|") && (next.Kind == scriptlet.Variable || next.Is("|", "*") || next.Kind == scriptlet.Word && scriptlet.IsCapital(next.Text.String())) {
		p.Next()
		c.lambda = p.lambda()
	}
	return p.note(c)
}

func (p *parser) lambda() *ruby.Lambda {
	// Its variables are its own.
	outer := p.definition
	defer func() { p.definition = outer }()
	p.definition = newDefinition(functionKind, "", outer.at)
	lambda := &ruby.Lambda{Parameters: positional(p.parameters("|"))}
	if p.Accept(">>") {
		p.unary()
	}
	lambda.Body, lambda.Span = p.block()
	return lambda
}

func positional(parameters []parameter) []ruby.Parameter {
	converted := make([]ruby.Parameter, len(parameters))
	for i, p := range parameters {
		converted[i] = ruby.Parameter{Name: p.name.String(), Default: p.fallback, Rest: p.rest}
	}
	return converted
}

func (p *parser) primary() eval.Node {
	start := p.At
	switch t := p.Peek(); t.Kind {
	case scriptlet.Number:
		return scriptlet.NumberOf(p.Next())
	case scriptlet.String:
		p.noteTemplate(t)
		return p.Quoted(p.Next(), p.expression)
	case scriptlet.Regexp:
		return ruby.Pattern{Source: p.Quoted(p.Next(), p.expression)}
	case scriptlet.Variable:
		return variable{strings.TrimPrefix(p.Next().Text.String(), "$"), t.Text.Span()}
	case scriptlet.Word:
		return p.word()
	}
	switch {
	case p.Accept("("):
		defer p.Nest()()
		inner := p.operand()
		p.Expect(")")
		return inner
	case p.Accept("["):
		return ruby.ListOf{Items: p.items("]"), Span: p.Since(start)}
	case !p.Accept("{"):
		p.Unexpected()
	}
	var hash eval.MapOf
	p.List("}", func() {
		hash.Keys = append(hash.Keys, p.expression())
		p.Expect("=>")
		hash.Values = append(hash.Values, p.expression())
	})
	hash.Span = p.Since(start)
	return hash
}

func (p *parser) noteTemplate(t scriptlet.Token) {
	if len(t.Parts) == 0 || !isTemplate(t.Parts[len(t.Parts)-1].Text.String()) {
		return
	}
	var name strings.Builder
	for _, part := range t.Parts {
		if name.WriteString(part.Text.String()); part.Code != nil {
			name.WriteString(source.Hole("part", source.Span{}).String())
		}
	}
	p.templates = append(p.templates, name.String())
}

func (p *parser) word() eval.Node {
	start, t := p.At, p.Next()
	switch name, at := t.Text.String(), t.Text.Span(); {
	case name == "undef":
		return eval.Literal{Value: eval.NewNull(at)}
	case name == "true" || name == "false":
		return eval.Literal{Value: eval.NewBool(name == "true", at)}
	case name == "if" || name == "unless":
		return p.conditional(name == "unless")
	case name == "case":
		return p.choice(p.expression(), scriptlet.Arm{}, func() (eval.Node, source.Span) {
			p.Expect(":")
			return p.block()
		})
	case p.Peek().Is("("):
		return p.call(start, name)
	case scriptlet.IsCapital(name):
		return dataType{name: canonical(name), at: at}
	}
	return eval.Literal{Value: eval.NewString(t.Text)}
}

func (p *parser) conditional(negated bool) eval.Node {
	var arms []scriptlet.Arm
	for more := true; more; more = p.Accept("elsif") {
		start := p.At
		arm := scriptlet.Arm{Condition: p.expression(), At: p.Since(start)}
		if negated {
			arm.Condition = eval.Not{Operand: arm.Condition, Span: arm.At}
		}
		arm.Body, arm.Stretch = p.block()
		arms = append(arms, arm)
	}
	if p.Accept("else") {
		var arm scriptlet.Arm
		arm.Body, arm.Stretch = p.block()
		arms = append(arms, arm)
	}
	return scriptlet.Chain(arms)
}
