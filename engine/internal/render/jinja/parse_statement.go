package jinja

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// block reads up to a block tag that starts with one of the enders, or else to the end of the file.
func (p *parser) block(enders ...string) (nodes eval.Block, bodySpan source.Span) {
	defer p.restore(p.deepen())
	for first, opening := p.next, p.latestKeyword(); ; {
		switch t := p.peek(0); {
		case t.kind == verbatim:
			nodes = append(nodes, eval.Verbatim{Text: p.take()})
		case t.kind == openPrint:
			nodes = append(nodes, p.print())
		case t.kind == openBlock && !p.sees(1, enders...):
			p.take()
			nodes = append(nodes, p.statement())
		default:
			if t.kind == endOfFile && len(enders) > 0 {
				p.failAt(opening, "this block is never closed: expected {% "+enders[len(enders)-1]+" %}")
			}
			bodySpan = p.spanSince(first)
			p.take()
			return nodes, bodySpan
		}
	}
}

// latestKeyword returns the first word of the block tag that was read last.
func (p *parser) latestKeyword() token {
	at := p.next
	for at > 0 && p.tokens[at-1].kind != openBlock {
		at--
	}
	return p.tokens[at]
}

// body reads the rest of a tag, and a block up to and including its end tag.
func (p *parser) body(ender string) eval.Block {
	p.header()
	nodes, _ := p.block(ender)
	p.take()
	if ender == "endblock" && p.peek(0).kind == word {
		p.take()
	}
	p.close()
	return nodes
}

func (p *parser) captured(ender string) captured { return captured{p.body(ender), p.options.Engine} }

func (p *parser) print() eval.Node {
	first := p.next
	p.take()
	p.rawStrings = p.options.rawStrings
	value := p.guardDump(p.tuple(p.expression), p.tokens[first].start)
	p.rawStrings = false
	p.close()
	if p.options.Engine.isAnsible() {
		value = finalized{value, p.options.Engine}
	}
	return eval.Print{Value: value, Span: p.spanSince(first)}
}

func (p *parser) statement() eval.Node {
	first := p.next
	var node eval.Node
	switch keyword := p.name(); keyword.String() {
	case "if":
		return p.conditional()
	case "for":
		return p.loop()
	case "set":
		return p.assignment()
	case "macro":
		name := p.name().String()
		return macro{name, p.parameters(), p.captured("endmacro")}
	case "call":
		caller := macro{name: "caller", parameters: p.parameters()}
		call := p.expression()
		caller.body = p.captured("endcall")
		return callBlock{caller, call, keyword.Span()}
	case "filter":
		return eval.Print{Value: p.filteredBody(true, "endfilter"), Span: keyword.Span()}
	case "with":
		return p.with()
	case "block":
		return p.namedBlock()
	case "autoescape":
		p.skipTag()
		return scoped{p.body("endautoescape")}
	case "load_yaml", "load_json", "load_text":
		p.expect("as")
		names := []string{p.name().String()}
		return assignment{names: names, value: loaded(keyword, p.captured("endload"))}
	case "do":
		node = p.tuple(p.expression)
	case "print":
		node = eval.Print{Value: p.tuple(p.expression), Span: keyword.Span()}
	case "break":
		node = eval.Goto{Jump: eval.Break}
	case "continue":
		node = eval.Goto{Jump: eval.Continue}
	case "include", "import", "from", "import_yaml", "import_json", "import_text":
		node = p.inclusion(keyword)
	case "extends":
		node = extension{inclusion{name: p.expression(), load: p.options.Load, at: keyword.Span()}}
	default:
		p.next = first
		p.unexpectedTag(keyword.String())
	}
	p.close()
	return node
}

// unexpectedTag fails at a tag that has no place here. An extension may define
// it, unless it is a misplaced or misspelt part of one of Jinja's own blocks.
func (p *parser) unexpectedTag(name string) {
	if p.failure != nil {
		return
	}
	p.fail("unexpected tag " + name)
	p.failure.Unevaluated = !strings.HasPrefix(name, "end") && !strings.HasPrefix(name, "el") && name != "fi" && name != "done"
}

func (p *parser) namedBlock() eval.Node {
	name := p.name().String()
	p.skipTag()
	body := p.body("endblock")
	if p.blocks == nil {
		p.blocks = map[string]eval.Block{}
	}
	p.blocks[name] = body
	return namedBlock{name, body}
}

func (p *parser) skipTag() {
	for kind := p.peek(0).kind; kind != closeTag && kind != endOfFile; kind = p.peek(0).kind {
		p.take()
	}
}

// header ends the tag that opens a block. Jinja allows a colon there, as Python has.
func (p *parser) header() {
	p.accept(":")
	p.close()
}

func (p *parser) conditional() *eval.If {
	first := p.next
	n := &eval.If{Condition: needed{p.expression()}}
	n.Fork.At = p.spanSince(first)
	p.header()
	n.Then, n.Fork.Then = p.block("elif", "else", "endif")
	first = p.next
	switch p.take().String() {
	case "elif":
		defer p.restore(p.deepen())
		next := p.conditional()
		// A chain without an else lists the cases that can occur, so the last holds if no other does.
		next.Fork.Likely = next.Else == nil
		n.Else, n.Fork.Else = next, p.spanSince(first)
		return n
	case "else":
		p.header()
		n.Else, n.Fork.Else = p.block("endif")
		p.take()
	}
	p.close()
	return n
}

func (p *parser) targets() (names []string) {
	bracketed := p.accept("(")
	for more := true; more; more = p.accept(",") && !p.sees(0, ")", "in", "=") {
		if p.sees(0, "(") {
			p.unsupported("names in nested brackets are not supported")
		}
		names = append(names, p.name().String())
	}
	if bracketed {
		p.expect(")")
		if p.sees(0, ",") {
			p.unsupported("names in nested brackets are not supported")
		}
	}
	return names
}

func (p *parser) loop() eval.Node {
	first := p.next
	n := &loop{names: p.targets()}
	p.expect("in")
	n.items = needed{p.tuple(p.or)}
	if p.accept("if") {
		n.filter = needed{p.expression()}
	}
	n.header = p.spanSince(first)
	n.recursive = p.accept("recursive")
	p.header()
	n.body, n.bodySpan = p.block("else", "endfor")
	if p.take().String() == "else" {
		n.otherwise = p.body("endfor")
	} else {
		p.close()
	}
	return n
}

func (p *parser) assignment() eval.Node {
	n := assignment{names: p.targets()}
	if p.accept(".") {
		if n.attribute = p.name(); p.sees(0, ",") {
			p.unsupported("setting several members at once is not supported")
		}
	}
	if p.accept("=") {
		n.value = p.tuple(p.expression)
		p.close()
	} else {
		n.value = p.filteredBody(p.accept("|"), "endset")
	}
	return n
}

// filteredBody reads the filters in a tag, if any, and the block that they apply to.
func (p *parser) filteredBody(filtered bool, ender string) eval.Node {
	defer p.restore(p.depth)
	body := &captured{}
	var value eval.Node = body
	for ; filtered; filtered = p.accept("|") {
		p.deepen()
		value = p.filter(value)
	}
	*body = p.captured(ender)
	return value
}

func (p *parser) with() eval.Node {
	var nodes eval.Block
	for p.peek(0).kind == word {
		names := p.targets()
		p.expect("=")
		nodes = append(nodes, assignment{names: names, value: p.expression()})
		p.accept(",")
	}
	return scoped{append(nodes, p.body("endwith"))}
}

func (p *parser) parameters() (parameters []parameter) {
	if p.accept("(") {
		p.commas(")", func() {
			next := parameter{name: p.name()}
			if p.accept("=") {
				next.fallback = p.expression()
			}
			parameters = append(parameters, next)
		})
	}
	return parameters
}

func (p *parser) inclusion(keyword source.Text) eval.Node {
	file := inclusion{name: p.expression(), load: p.options.Load, at: keyword.Span()}
	defer p.skipTag() // "with context" and "ignore missing" change nothing that can be told here.
	switch keyword.String() {
	case "include":
		return eval.Print{Value: file, Span: file.at}
	case "from":
		n := importation{file: file}
		p.expect("import")
		for more := true; more && p.peek(0).kind == word; more = p.accept(",") {
			name := p.name()
			alias := name
			if p.accept("as") {
				alias = p.name()
			}
			n.names, n.aliases = append(n.names, name), append(n.aliases, alias.String())
		}
		return n
	}
	p.expect("as")
	alias := p.name().String()
	if keyword.String() == "import" {
		return importation{file: file, module: alias}
	}
	return assignment{names: []string{alias}, value: loaded(keyword, file)}
}

// loaded decodes the text of one of Salt's import_ or load_ tags.
func loaded(keyword source.Text, text eval.Node) eval.Node {
	if strings.HasSuffix(keyword.String(), "_text") {
		return text
	}
	return &filtering{subject: text, name: "load_yaml", arguments: arguments{span: keyword.Span()}}
}
