// Package braces finds the keys and the literals in Nix, CUE, Jsonnet and TOML. It evaluates nothing and knows no
// grammar but brackets, strings and comments, so it reads any text, and cannot tell whether the text is valid.
package braces

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// MaxDepth is how deeply values may nest. The text is read up to the first place that lies deeper.
const MaxDepth = 200

// maxHead is how many tokens of a term are searched for the sign of a condition.
const maxHead = 16

// Outline is what a text spells out.
//
// A value that is more than one literal is of the kind [yaml.Unknown]. Its items are the strings, lists and maps that
// stand in it, up to the first function that searches for one, and a variable that it binds is a map of one entry. The items of a map are
// what stands among its members without a key. A key may be given twice, and may have holes.
type Outline struct {
	Root *yaml.Node
	// Conditional holds the items that follow a condition or the head of a loop.
	Conditional map[*yaml.Node]bool
	// TooDeep says that the text was not read to its end.
	TooDeep bool
}

var (
	// conditionWords start a condition or a loop, in any of the languages.
	conditionWords = []string{"if", "for", "optional", "optionals", "optionalString", "optionalAttrs"}
	// searchWords start the name of a function whose literals are looked for, and need not end up in the value.
	searchWords = []string{"elem", "filter", "hasInfix", "hasPrefix", "member", "remove", "replace", "startsWith", "strReplace", "subtractLists"}
)

// Scan reads a text.
func (l *Language) Scan(text source.Text) Outline {
	reader := lexer{Language: l, text: text}
	p := parser{Language: l, tokens: reader.tokens(), conditional: map[*yaml.Node]bool{}}
	root := &yaml.Node{Kind: yaml.Map}
	for table := root; p.peek(0).kind != end; p.at++ {
		if keys := p.tableHeader(); keys != nil {
			table = &yaml.Node{Kind: yaml.Map}
			root.Entries = append(root.Entries, nest(keys, table).Entries...)
		}
		p.member(table)
	}
	joinMaps(root)
	return Outline{root, p.conditional, p.tooDeep || reader.tooDeep}
}

type parser struct {
	*Language
	tokens      []token
	at, depth   int
	conditional map[*yaml.Node]bool
	tooDeep     bool
}

func (p *parser) peek(ahead int) token {
	if at := p.at + ahead; at >= 0 && at < len(p.tokens) {
		return p.tokens[at]
	}
	return token{}
}

// tableHeader reads [a.b] or [[a.b]] up to the end of its line.
func (p *parser) tableHeader() (keys []source.Text) {
	if !p.tables || !p.peek(0).is(opener, "[") {
		return nil
	}
	for ; p.peek(0).kind != end && p.peek(0).kind != separator; p.at++ {
		if t := p.peek(0); (t.kind == word || t.kind == literal) && len(keys) < MaxDepth {
			keys = append(keys, t.text)
		}
	}
	return keys
}

// member adds what stands before the next separator to a map.
func (p *parser) member(into *yaml.Node) {
	switch value := p.expression(); {
	case value.Is(yaml.Map) && value.Flow:
		into.Items = append(into.Items, value)
	case value.Is(yaml.Map):
		into.Entries = append(into.Entries, value.Entries...)
	case len(value.Elements()) > 0:
		into.Items = append(into.Items, value)
	}
}

// expression reads up to a separator or a closing bracket. It returns nil if nothing stands there.
func (p *parser) expression() *yaml.Node {
	whole := yaml.NewUnknown(p.peek(0).text.Span())
	var last *yaml.Node
	// binder is the keyword whose semicolon has yet to come.
	terms, binder, conditional, searches := 0, "", false, false
	for t := p.peek(0); t.kind != end && t.kind != closer && (t.kind != separator || binder != "" && t.text.String() == ";"); t = p.peek(0) {
		switch text := t.text.String(); {
		case t.kind == word && slices.Contains(p.locals, text) && p.peek(1).kind != assign:
			binder = text
		case t.kind == separator && binder != "let", t.is(word, "in"):
			binder = ""
		case t.is(word, "then"):
			searches = false
		}
		start := p.at
		last = p.term()
		if terms++; last != nil && !searches {
			whole.Items = append(whole.Items, last)
			if conditional {
				p.conditional[last] = true
			}
		}
		if read := p.tokens[start:min(p.at, start+maxHead)]; last == nil {
			conditional, searches = conditional || slices.ContainsFunc(read, startsCondition), searches || slices.ContainsFunc(read, startsSearch)
		} else if last.Kind == yaml.Unknown {
			conditional = conditional || slices.ContainsFunc(read, namesVersion)
		}
	}
	if terms <= 1 {
		return last
	}
	return whole
}

func startsCondition(t token) bool {
	return t.kind == word && slices.Contains(conditionWords, t.text.String()) || namesVersion(t)
}

// namesVersion is taken for the sign of a condition, whichever function compares the version.
func namesVersion(t token) bool {
	return t.kind == word && (strings.Contains(t.text.String(), "version") || strings.Contains(t.text.String(), "Version"))
}

func startsSearch(t token) bool {
	return t.kind == word && slices.ContainsFunc(searchWords, func(start string) bool { return strings.HasPrefix(t.text.String(), start) })
}

// term reads a key with its value, a literal, or what stands in brackets. It skips anything else, and returns nil.
func (p *parser) term() *yaml.Node {
	defer func() { p.depth-- }()
	if p.depth++; p.depth > MaxDepth {
		p.at, p.tooDeep = len(p.tokens), true
		return nil
	}
	first := p.peek(0)
	if first.kind == opener {
		value := p.bracketed()
		if p.peek(0).kind == assign && first.text.String() != "{" {
			// A computed key, or the parameters of a method.
			return p.binding([]source.Text{source.Hole("key", first.text.Span())})
		}
		return value
	}
	selects := p.peek(-1).is(operator, ".")
	switch keys := p.path(); {
	case keys == nil:
		p.at++
	case p.peek(0).kind == assign && selects:
		return p.binding(append([]source.Text{source.Hole("key", first.text.Span())}, keys...))
	case p.peek(0).kind == assign:
		return p.binding(keys)
	case len(keys) > 1 || selects:
	case first.kind == literal:
		return yaml.NewString(p.concatenation())
	case first.is(word, "true") || first.is(word, "false"):
		return &yaml.Node{Kind: yaml.Bool, Value: first.text, Raw: first.text}
	case strings.Trim(first.text.String(), "0123456789") == "":
		return &yaml.Node{Kind: yaml.Int, Value: first.text, Raw: first.text}
	}
	return nil
}

// path reads names or strings with dots between them.
func (p *parser) path() (keys []source.Text) {
	isKey := func(t token) bool { return t.kind == word || t.kind == literal }
	for isKey(p.peek(0)) {
		keys = append(keys, p.peek(0).text)
		if p.at++; !p.peek(0).is(operator, ".") || !isKey(p.peek(1)) {
			break
		}
		p.at++
	}
	return keys
}

// binding reads the value that follows some keys.
func (p *parser) binding(keys []source.Text) *yaml.Node {
	p.at++
	p.depth += len(keys) - 1
	value := p.expression()
	if p.depth -= len(keys) - 1; p.depth+len(keys) > MaxDepth {
		p.tooDeep = true
		return nil
	}
	if value == nil {
		value = yaml.NewUnknown(keys[0].Span())
	}
	return nest(keys, value)
}

func nest(keys []source.Text, value *yaml.Node) *yaml.Node {
	for _, key := range slices.Backward(keys) {
		value = &yaml.Node{Kind: yaml.Map, Entries: []yaml.Entry{{Key: key, Value: value}}}
	}
	return value
}

// concatenation returns the string that was just read with those that are added to it. Any other operand of + is a hole.
func (p *parser) concatenation() source.Text {
	var sum source.Builder
	if p.peek(-2).is(operator, "+") {
		sum.Write(source.Hole("text", p.peek(-2).text.Span()))
	}
	last := p.peek(-1).text
	for ; p.peek(0).is(operator, "+"); p.at += 2 {
		sum.Write(last)
		if last = p.peek(1).text; p.peek(1).kind != literal {
			last = source.Hole("text", last.Span())
			break
		}
	}
	return joined(&sum, last)
}

// bracketed reads a map, a list, or what stands in parentheses.
func (p *parser) bracketed() *yaml.Node {
	open := p.peek(0)
	node := yaml.NewUnknown(open.text.Span())
	if kind, found := map[string]yaml.Kind{"{": yaml.Map, "[": yaml.List}[open.text.String()]; found {
		node = &yaml.Node{Kind: kind, Flow: true, Raw: open.text}
	}
	for p.at++; p.peek(0).kind != end && p.peek(0).kind != closer; {
		switch t := p.peek(0); {
		case t.kind == separator:
			p.at++
		case node.Kind == yaml.Map:
			p.member(node)
		case node.Kind == yaml.List && p.spacedLists:
			node.Items = append(node.Items, orUnknown(p.term(), t))
		default:
			node.Items = append(node.Items, orUnknown(p.expression(), t))
		}
	}
	p.at = min(p.at+1, len(p.tokens))
	if node.Kind == yaml.Unknown && !slices.ContainsFunc(node.Items, func(item *yaml.Node) bool { return item.Kind != yaml.Unknown || len(item.Items) > 0 }) {
		return nil
	}
	return node
}

func orUnknown(node *yaml.Node, at token) *yaml.Node {
	if node == nil {
		return yaml.NewUnknown(at.text.Span())
	}
	return node
}

// joinMaps makes one map of those that have the same key, as a.b = 1 and a.c = 2 give them.
func joinMaps(node *yaml.Node) {
	if len(node.Entries) > 1 {
		maps := map[string]*yaml.Node{}
		node.Entries = slices.DeleteFunc(node.Entries, func(entry yaml.Entry) bool {
			first := maps[entry.Key.String()]
			switch {
			case !entry.Value.Is(yaml.Map) || !entry.Key.Known():
			case first == nil:
				maps[entry.Key.String()] = entry.Value
			default:
				first.Entries, first.Items = append(first.Entries, entry.Value.Entries...), append(first.Items, entry.Value.Items...)
				return true
			}
			return false
		})
	}
	for _, entry := range node.Entries {
		joinMaps(entry.Value)
	}
	for _, item := range node.Items {
		joinMaps(item)
	}
}
