// Package ruby parses ERB templates and the part of Ruby that they use, and
// gives its operators and methods a meaning for values that may be unknown.
// Puppet's functions build on the same methods.
package ruby

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
)

// ParseERB parses a template.
func ParseERB(text source.Text, trim scriptlet.Trim) (eval.Node, *source.Error) {
	return parse(text, func(l *lexer) { l.Template(text, trim) })
}

// Parse parses a Ruby file.
func Parse(text source.Text) (eval.Node, *source.Error) {
	return parse(text, func(l *lexer) { l.Code(text) })
}

// unsupported matches the parts of Ruby that this parser misreads, instead of
// stopping at them: classes, special variables, character literals, commands,
// block comments, the rarer heredocs and percent literals, and values that are left out.
var unsupported = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)" + strings.Join([]string{
		`\b(class|module)\s+[A-Z<]`, `\$[^\w{(]`, `[\s(]\?\S`, "`", `^=begin|^__END__`,
		`<<[-~]?['"]?[a-z_]`, `%[sxWI][(\[{]|%[wqQri]?['"@~^]`, `\.\.\s*(-?$|\})|\w:\s*(-?$|\})`,
		// Where a statement's tag lacks its >, the % opens a string that the line's end delimits.
		`\A[^=](?s:.*)%\r?$`,
	}, "|"))
})

// misreads reports whether a text's code has syntax that this parser gets wrong. A parse error in such a text may not
// be a real fault.
func misreads(text string) bool {
	if !strings.Contains(text, "<%") {
		return unsupported().MatchString(text)
	}
	for tag := range strings.SplitSeq(text, "%>") {
		if _, code, found := strings.Cut(tag, "<%"); found && !strings.HasPrefix(code, "#") && unsupported().MatchString(code) {
			return true
		}
	}
	return false
}

// refuses reports whether a token ends a tag, a block or the text too early, or ends a block that is not open.
func refuses(found scriptlet.Token) bool {
	return found.Kind == scriptlet.End || found.Kind == scriptlet.Close || found.Is("end", "elsif", "}")
}

func parse(text source.Text, scan func(*lexer)) (program eval.Node, fault *source.Error) {
	fault = scriptlet.Try(func() {
		l := newLexer()
		scan(l)
		p := &parser{Parser: scriptlet.Parser{Tokens: l.Tokens, Refuses: refuses}, locals: map[string]bool{}}
		body, _ := p.body()
		if p.Peek().Kind != scriptlet.End {
			p.Unexpected()
		}
		program = body
	})
	if fault != nil && fault.IsFault() && misreads(text.String()) {
		fault.Unevaluated = true
	}
	return program, fault
}

type parser struct {
	scriptlet.Parser
	// locals are the names that have been assigned. Any other name is a method.
	locals map[string]bool
	// inHead says that a "do" belongs to the enclosing loop or command, not to a call.
	inHead bool
}

// body parses statements up to a word or bracket that ends them.
func (p *parser) body() (eval.Node, source.Span) {
	defer p.head(false)()
	p.SkipLines()
	var block eval.Block
	start := p.At
	for ; !p.endsBody(); p.SkipLines() {
		block = append(block, p.statement())
		if p.Peek().Kind != scriptlet.Newline && !p.endsBody() {
			p.Unexpected()
		}
	}
	return block, p.Since(start)
}

func (p *parser) endsBody() bool {
	t := p.Peek()
	return t.Kind == scriptlet.End || t.Kind == scriptlet.Close || t.Is("end", "else", "elsif", "when", "rescue", "ensure", "}", ")")
}

func (p *parser) head(inside bool) (restore func()) {
	outer := p.inHead
	p.inHead = inside
	return func() { p.inHead = outer }
}

func (p *parser) statements() eval.Node {
	body, _ := p.body()
	return body
}

func (p *parser) statement() eval.Node {
	if output, ok := p.Output(p.statements); ok {
		return output
	}
	start := p.At
	node := p.multipleAssignment()
	if node == nil {
		node = scriptlet.Guard(p.condition())
	}
	for p.Peek().Is("if", "unless", "rescue") {
		bodySpan := p.Since(start)
		if keyword := p.Next(); keyword.Is("rescue") {
			p.expression()
		} else {
			arm := p.test(keyword.Is("unless"))
			arm.Body, arm.Stretch = node, bodySpan
			node = scriptlet.Chain([]scriptlet.Arm{arm})
		}
	}
	return node
}

// multipleAssignment parses "a, b = value", if that is next.
func (p *parser) multipleAssignment() eval.Node {
	n := 0
	for p.Ahead(n).Kind == scriptlet.Word && p.Ahead(n+1).Is(",") {
		n += 2
	}
	if n == 0 || !p.Ahead(n+1).Is("=") {
		return nil
	}
	names := p.parameters("=")
	start := p.At
	values := []eval.Node{p.expression()}
	for p.Accept(",") {
		values = append(values, p.expression())
	}
	if len(values) > 1 {
		return unpack{names, eval.ListOf{Items: values, Span: p.Since(start)}}
	}
	return unpack{names, values[0]}
}

// parameters parses names with their defaults, and the token that ends them.
func (p *parser) parameters(closing string) []Parameter {
	var parameters []Parameter
	p.List(closing, func() { parameters = append(parameters, p.parameter(closing != "=")) })
	return parameters
}

func (p *parser) parameter(mayDefault bool) Parameter {
	defer p.Nest()()
	if p.Accept("(") {
		return Parameter{parts: p.parameters(")")}
	}
	parameter := Parameter{Rest: p.Accept("*")}
	parameter.Name = p.ExpectKind(scriptlet.Word).Text.String()
	p.locals[parameter.Name] = true
	if mayDefault && p.Accept("=") {
		parameter.Default = p.unary()
	}
	return parameter
}

// test parses the condition of an arm.
func (p *parser) test(negated bool) scriptlet.Arm {
	start := p.At
	arm := scriptlet.Arm{Condition: p.condition(), At: p.Since(start)}
	if negated {
		arm.Condition = eval.Not{Operand: arm.Condition, Span: arm.At}
	}
	return arm
}

func (p *parser) conditional(negated bool) eval.Node {
	var arms []scriptlet.Arm
	opening := p.At - 1
	for more := true; more; more = p.Accept("elsif") {
		arms = append(arms, p.then(p.test(negated)))
	}
	return p.otherwise(arms, opening)
}

func (p *parser) then(arm scriptlet.Arm) scriptlet.Arm {
	p.SkipLines()
	p.Accept("then")
	arm.Body, arm.Stretch = p.body()
	return arm
}

func (p *parser) otherwise(arms []scriptlet.Arm, opening int) eval.Node {
	if p.Accept("else") {
		arms = append(arms, p.then(scriptlet.Arm{}))
	}
	p.Close("end", opening)
	return scriptlet.Chain(arms)
}

func (p *parser) caseOf() eval.Node {
	var choice Case
	opening := p.At - 1
	if p.Peek().Kind != scriptlet.Newline {
		choice.Subject = p.condition()
	}
	for p.Peek().Kind == scriptlet.Newline || p.Peek().Kind == scriptlet.Text {
		p.Next()
	}
	var arms []scriptlet.Arm
	for p.Accept("when") {
		start, test := p.At, When{Case: &choice}
		for more := true; more; more = p.Accept(",") {
			p.SkipLines()
			test.Patterns = append(test.Patterns, p.expression())
		}
		test.At = p.Since(start)
		// A value of unknown type is taken to be of the first type that is asked for.
		likely := scriptlet.IsCapital(p.Tokens[start].Text.String())
		arms = append(arms, p.then(scriptlet.Arm{Condition: test, At: test.At, Likely: likely}))
	}
	choice.Arms = p.otherwise(arms, opening)
	return &choice
}

func (p *parser) loopHead() eval.Node {
	defer p.head(true)()
	node := p.condition()
	p.Accept("do")
	return node
}

func (p *parser) forLoop() eval.Node {
	names := p.parameters("in")
	over := p.loopHead()
	body, bodySpan := p.closedBody()
	return forLoop{names, over, body, bodySpan}
}

func (p *parser) whileLoop(negated bool) eval.Node {
	start := p.At
	loop := whileLoop{condition: p.loopHead(), until: negated}
	loop.fork.At = p.Since(start)
	loop.body, loop.fork.Then = p.closedBody()
	return loop
}

// closedBody parses a body and its "end". Nothing raises here, so handlers are dropped.
func (p *parser) closedBody() (eval.Node, source.Span) {
	opening := p.At - 1
	body, bodySpan := p.body()
	for p.Accept("rescue", "ensure") {
		for p.Peek().Kind != scriptlet.Newline {
			p.Next()
		}
		p.body()
	}
	p.Close("end", opening)
	return body, bodySpan
}

func (p *parser) definition() eval.Node {
	name := p.ExpectKind(scriptlet.Word).Text.String()
	outer := p.locals
	p.locals = map[string]bool{}
	defer func() { p.locals = outer }()
	var method Lambda
	if p.Accept("(") {
		method.Parameters = p.parameters(")")
	} else {
		for more := p.Peek().Kind == scriptlet.Word; more; more = p.Accept(",") {
			method.Parameters = append(method.Parameters, p.parameter(true))
		}
	}
	method.Body, method.Span = p.closedBody()
	return definition{name, &method}
}

func (p *parser) jump(jump eval.Jump) eval.Node {
	if p.Peek().Kind == scriptlet.Newline || p.endsBody() || p.Peek().Is("if", "unless") {
		return eval.Goto{Jump: jump}
	}
	return eval.Goto{Jump: jump, Value: p.expression()}
}
