package puppet

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
)

// manifest is a parsed .pp file.
type manifest struct {
	// definitions end with the code that stands outside any, as a node without a name.
	definitions []*definition
	aliases     map[string]eval.Node
	// templates are the strings that name a template, with holes for their interpolations.
	templates []string
	// overrides are those that may replace what a file holds.
	overrides []override
	// keys are those that it looks up by name.
	keys []string
}

type definitionKind string

const (
	classKind    definitionKind = "class"
	defineKind   definitionKind = "define"
	functionKind definitionKind = "function"
	nodeKind     definitionKind = "node"
)

// definition is a class, a defined type, a function or a node.
type definition struct {
	kind       definitionKind
	name       string
	parent     string
	at         source.Span
	parameters []parameter
	statements []*statement
	// assigners lists the statements that may set each variable.
	assigners map[string][]*statement
	// hosts are the names and regular expressions of a node definition. isDefault says that it also takes all other hosts.
	hosts     []fleet.Pattern
	isDefault bool
}

type parameter struct {
	name               source.Text
	dataType, fallback eval.Node
	rest               bool
}

// statement is an outermost statement of a definition, with what it may do.
// Variables are set only once, so it can be evaluated when that is needed.
type statement struct {
	eval.Node
	// writes says that it may give a file its content, and refuses that it may call fail.
	writes, refuses bool
	// defaults says that it may give attributes to all the resources of a type.
	defaults bool
	// comparesVersions says that it calls versioncmp.
	comparesVersions bool
	// resources are the types of its resources, and declares the classes that it includes or declares.
	resources, declares []string
	// configures are the classes that it gives parameters.
	configures []string
	// computesClasses says that it may include classes whose names it does not spell out.
	computesClasses bool
}

// epp is a parsed EPP template.
type epp struct {
	parameters []parameter
	body       eval.Node
}

type parser struct {
	scriptlet.Parser
	manifest
	// definition and current are what is being parsed.
	definition *definition
	current    *statement
}

// refuses reports whether a token that the parser cannot take shows a slip that
// Puppet refuses too: a comma, a colon, an arrow or a bracket that is missing or stray.
func refuses(found scriptlet.Token) bool {
	return found.Kind != scriptlet.Operator || found.Is("=", ":", "=>", ",", ")", "]", "}")
}

func parse(scan func(*lexer), read func(*parser)) *source.Error {
	return scriptlet.Try(func() {
		l := newLexer()
		scan(l)
		p := &parser{Parser: scriptlet.Parser{Tokens: l.Tokens, Refuses: refuses}, current: &statement{}}
		p.aliases, p.definition = map[string]eval.Node{}, newDefinition(nodeKind, "", p.Peek().Text.Span())
		if read(p); p.Peek().Kind != scriptlet.End {
			p.Unexpected()
		}
	})
}

func parseManifest(text source.Text) (m *manifest, fault *source.Error) {
	fault = parse(func(l *lexer) { l.Code(text) }, func(p *parser) {
		p.outermost(p.definition)
		m = &manifest{append(p.definitions, p.definition), p.aliases, p.templates, p.overrides, p.keys}
	})
	return m, fault
}

func parseEPP(text source.Text) (t epp, fault *source.Error) {
	fault = parse(func(l *lexer) { l.Template(text, scriptlet.EPP) }, func(p *parser) {
		if p.Accept("|") {
			t.parameters = p.parameters("|")
		}
		t.body = p.statements()
	})
	return t, fault
}

func newDefinition(kind definitionKind, name string, at source.Span) *definition {
	return &definition{kind: kind, name: name, at: at, assigners: map[string][]*statement{}}
}

// canonical returns the name of a class, type or function as it is looked up.
func canonical(name string) string { return strings.ToLower(strings.TrimPrefix(name, "::")) }

// outermost parses the statements of a definition.
func (p *parser) outermost(d *definition) {
	outer, around := p.definition, p.current
	defer func() { p.definition, p.current = outer, around }()
	for p.definition = d; p.more(); {
		s := &statement{}
		p.current = s
		s.Node = p.statement()
		d.statements = append(d.statements, s)
	}
}

// more reports whether another statement follows.
func (p *parser) more() bool {
	for p.Accept(";", ",") {
		continue
	}
	return p.Peek().Kind != scriptlet.End && !p.Peek().Is("}")
}

func (p *parser) statements() eval.Block {
	var block eval.Block
	for p.more() {
		block = append(block, p.statement())
	}
	return block
}

// block parses statements between braces. A block that only leads to fail has
// no stretch, since there is nothing in it to check.
func (p *parser) block() (eval.Node, source.Span) {
	start := p.At
	p.Expect("{")
	body := p.statements()
	p.Close("}", start)
	if len(body) == 0 || slices.ContainsFunc(body, func(n eval.Node) bool { c, ok := n.(*call); return ok && c.name == "fail" }) {
		return body, source.Span{}
	}
	return body, p.Since(start)
}

func (p *parser) statement() eval.Node {
	defer p.Nest()()
	if output, ok := p.Output(p.expression); ok {
		return output
	}
	switch t, next := p.Peek(), p.Ahead(1); {
	case t.Is("class", "define", "function") && next.Kind == scriptlet.Word, t.Is("node") && !next.Is("("):
		p.define()
		return nil
	case t.Is("plan") && next.Kind == scriptlet.Word:
		// A plan for Bolt has its file to itself, and installs nothing on its own.
		p.At = len(p.Tokens)
		return nil
	case t.Is("type") && p.Ahead(2).Is("="):
		p.At += 3
		p.aliases[canonical(next.Text.String())] = p.expression()
		return nil
	case t.Is("include", "require", "contain", "realize", "tag", "debug", "info", "notice", "warning", "err", "fail", "import") && !next.Is("(", "{"):
		c := &call{name: p.Next().Text.String(), at: t.Text.Span()}
		for more := true; more; more = p.Accept(",") {
			c.args = append(c.args, p.expression())
		}
		return p.note(c)
	}
	chain := eval.Block{p.operand()}
	for p.Accept("->", "~>", "<-", "<~") {
		chain = append(chain, p.operand())
	}
	if len(chain) == 1 {
		return chain[0]
	}
	return chain
}

func (p *parser) define() {
	keyword := p.Next()
	start := p.At
	d := newDefinition(definitionKind(keyword.Text.String()), canonical(p.Peek().Text.String()), p.Next().Text.Span())
	if d.kind == nodeKind {
		for d.name = "node " + d.at.String(); !p.Peek().Is("{"); {
			p.Next()
		}
		d.nameHosts(p.Tokens[start:p.At])
	} else if p.definition.kind == classKind {
		d.name = p.definition.name + "::" + d.name
	}
	if p.Accept("(") {
		d.parameters = p.parameters(")")
	}
	if p.Accept("inherits") {
		d.parent = canonical(p.Next().Text.String())
	} else if p.Accept(">>") {
		p.unary()
	}
	opening := p.At
	p.Expect("{")
	p.outermost(d)
	p.Close("}", opening)
	p.definitions = append(p.definitions, d)
}

// nameHosts reads what stands between "node" and its brace. A bare name is a token for each word and dot.
func (d *definition) nameHosts(tokens []scriptlet.Token) {
	for len(tokens) > 0 && !tokens[0].Is("inherits") {
		first, name := tokens[0], ""
		for ; len(tokens) > 0 && !tokens[0].Is(",") && (name == "" || !tokens[0].Spaced); tokens = tokens[1:] {
			name += tokens[0].Text.String()
		}
		switch {
		case name == "":
			tokens = tokens[1:]
		case first.Kind == scriptlet.Regexp:
			d.hosts = append(d.hosts, fleet.Regexp(strings.TrimSuffix(name[1:], "/")))
		case strings.Trim(name, `'"`) == "default":
			d.isDefault = true
		default:
			d.hosts = append(d.hosts, fleet.Literal(strings.ToLower(strings.Trim(name, `'"`))))
		}
	}
}

func (p *parser) parameters(closing string) []parameter {
	var parameters []parameter
	p.List(closing, func() {
		var next parameter
		if p.Peek().Kind == scriptlet.Word {
			next.dataType = p.unary()
		}
		next.rest = p.Accept("*")
		next.name = p.ExpectKind(scriptlet.Variable).Text.From(1)
		if p.Accept("=") {
			next.fallback = p.expression()
		}
		parameters = append(parameters, next)
	})
	return parameters
}

// operand parses a resource or an expression, which arrows may chain.
func (p *parser) operand() eval.Node {
	start, exports := p.At, p.Peek().Is("@@")
	p.Accept("@", "@@")
	if t := p.Peek(); t.Kind == scriptlet.Word && p.Ahead(1).Is("{") && !scriptlet.IsCapital(t.Text.String()) {
		n := p.resource(canonical(p.Next().Text.String()))
		if exports {
			return exported{n}
		}
		return n
	}
	n := p.expression()
	if !p.Accept("{") {
		return n
	}
	// Defaults and overrides have no title. A resource whose type is computed has one.
	if p.Peek().Is("}") || p.Ahead(1).Is("=>", "+>") {
		attributes := p.attributes()
		p.Accept(";")
		p.Expect("}")
		return p.amendment(n, attributes, p.Since(start))
	}
	for !p.Accept("}") {
		p.expression()
		p.Expect(":")
		p.attributes()
		p.Accept(";")
	}
	return nil
}

// amendment returns the defaults or the override that some attributes are for a type, a reference or a collector.
func (p *parser) amendment(target eval.Node, attributes []attribute, at source.Span) eval.Node {
	o := override{attributes: attributes, at: at}
	switch target := target.(type) {
	case dataType:
		if len(target.args) == 0 {
			p.current.defaults = true
			return typeDefaults{target.name, attributes}
		}
		o.kind, o.titles = target.name, target.args
	case collector:
		if o.kind = target.kind; target.title != nil {
			o.titles = []eval.Node{target.title}
		}
	}
	if o.kind == "" || o.kind == "class" || !o.replaces() {
		return nil
	}
	p.overrides = append(p.overrides, o)
	p.current.writes = p.current.writes || o.asResources().mayWrite()
	return o
}

func (p *parser) resource(kind string) eval.Node {
	n := &resources{kind: kind}
	for p.Expect("{"); !p.Accept("}"); p.Accept(";") {
		start, isDefault := p.At, p.Peek().Is("default")
		body := resourceBody{title: p.expression()}
		p.Expect(":")
		body.attributes = p.attributes()
		if body.at = p.Since(start); isDefault {
			n.defaults = body.attributes
			continue
		}
		if n.bodies = append(n.bodies, body); kind == "class" {
			p.current.configures = append(p.current.configures, p.current.declare(body.title)...)
		}
	}
	if kind != "class" {
		p.current.resources = append(p.current.resources, kind)
		p.current.writes = p.current.writes || n.mayWrite()
	}
	return n
}

func (p *parser) attributes() (attributes []attribute) {
	p.Accept(",")
	for more := true; more && !p.Peek().Is("}", ";"); more = p.Accept(",") {
		name := p.Next().Text
		if !p.Accept("+>") {
			p.Expect("=>")
		}
		attributes = append(attributes, attribute{name, p.expression()})
	}
	return attributes
}

// note records what a call may do.
func (p *parser) note(c *call) eval.Node {
	switch c.name {
	case "include", "require", "contain":
		p.current.declare(c.args...)
	case "hiera_include":
		p.current.computesClasses = true
	case "lookup", "hiera", "hiera_hash", "hiera_array":
		if len(c.args) == 0 {
			break
		}
		if literal, ok := c.args[0].(eval.Literal); ok {
			key, _, _ := strings.Cut(literal.Value.String(), ".")
			p.keys = append(p.keys, key)
		}
	case "versioncmp":
		p.current.comparesVersions = true
	case "fail":
		p.current.refuses = true
	case "create_resources", "ensure_resource", "ensure_resources":
		p.current.writes = true
		p.current.computesClasses = p.current.computesClasses || len(c.args) > 0 && slices.Contains(classNames(c.args[0]), "class")
	}
	return c
}

// declare notes the classes that some expressions name, and returns those that they spell out.
func (s *statement) declare(nodes ...eval.Node) []string {
	all := classNames(nodes...)
	names := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return name == "" })
	s.declares, s.computesClasses = append(s.declares, names...), s.computesClasses || len(names) < len(all)
	return names
}

// classNames returns the names in some expressions, and "" for each that is not spelt out.
func classNames(nodes ...eval.Node) (names []string) {
	for _, node := range nodes {
		switch n := node.(type) {
		case eval.Literal:
			names = append(names, canonical(n.Value.String()))
		case ruby.ListOf:
			names = append(names, classNames(n.Items...)...)
		default:
			names = append(names, "")
		}
	}
	return names
}
