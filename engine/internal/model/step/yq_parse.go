package step

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// yqFilter reads the arguments of jq, of the yq that is built on it, and of the yq that is written in Go.
func yqFilter(args []source.Text) filter {
	for {
		// A variable's value is unknown where it is used.
		at := slices.IndexFunc(args, func(arg source.Text) bool { return arg.String() == "--arg" || arg.String() == "--argjson" })
		if at < 0 {
			break
		}
		args = slices.Concat(args[:at], args[min(at+3, len(args)):])
	}
	o := parseOptions(args, "o p I d output-format input-format indent doc from-file expression")
	words := o.operands
	f := filter{edit: unfollowed{}, inPlace: o.has("i", "inplace", "in-place")}
	if len(words) > 1 && slices.Contains([]string{"e", "eval"}, words[0].String()) {
		words = words[1:]
	}
	switch {
	case len(words) == 0:
	case len(words) > 1 && slices.Contains([]string{"w", "write", "d", "delete", "m", "merge"}, words[0].String()):
		f.files = words[1:2] // version 3
	case len(words) > 2 && slices.Contains([]string{"ea", "eval-all"}, words[0].String()):
		f.files = words[2:3]
	case o.has("from-file", "expression", "f"):
		f.files = words[len(words)-1:]
	default:
		f.edit, f.files, f.at = parseYq(words[0]), words[1:min(2, len(words))], words[0].Span()
	}
	return f
}

type yqParser struct{ cursor }

// parseYq reads a program that is a pipe of assignments and deletions.
func parseYq(program source.Text) edit {
	p := yqParser{cursor{rest: program}}
	var y yq
	for more := true; more; more = p.word("|") {
		y = append(y, p.change())
	}
	if p.skip(yqBlanks); p.failed || p.more() || len(y) > maxChanges {
		return unfollowed{}
	}
	return y
}

// maxChanges is how many a program may have to be followed.
const maxChanges = 1000

const yqBlanks = " \t\r\n"

// word takes a word after any blanks.
func (p *yqParser) word(word string) bool {
	p.skip(yqBlanks)
	return !p.failed && (word != "|" || !strings.HasPrefix(p.rest.String(), "|=")) && p.take(word)
}

func (p *yqParser) expect(word string) { p.failed = !p.word(word) }

func (p *yqParser) change() yqChange {
	if p.word("del(") {
		c := yqChange{path: p.path(0), operator: "del"}
		p.expect(")")
		return c
	}
	c := yqChange{path: p.term(0)}
	if p.word("style") || p.word("line_comment") || p.word("head_comment") {
		p.balanced("|")
		return yqChange{}
	}
	if p.word("|= . +") {
		c.operator, c.value = "+=", p.value()
		return c
	}
	for _, operator := range []string{"=", "|=", "+=", "-=", "*="} {
		if p.word(operator) {
			c.operator, c.value = operator, p.value()
			return c
		}
	}
	p.failed = p.failed || len(c.path) > 0
	return c
}

// path reads terms between bars.
func (p *yqParser) path(depth int) (path []yqPart) {
	for more := true; more; more = p.word("|") {
		path = append(path, p.term(depth)...)
	}
	return path
}

// term reads a path such as .a.b[0], which may start with select or with a path in brackets.
func (p *yqParser) term(depth int) (path []yqPart) {
	switch {
	case depth > yaml.MaxDepth:
		p.failed = true
	case p.word("select("):
		path = append(path, p.selection(depth))
	case p.word("("):
		path = p.path(depth + 1)
		p.expect(")")
	case p.peek() != '.':
		p.failed = true
	}
	for p.more() && (p.peek() == '.' || p.peek() == '[') {
		switch {
		case p.take(".."):
			p.failed = true
		case p.take("[") || p.take(".["):
			path = append(path, p.index())
		case p.take(".") && p.peek() == '"':
			path = append(path, yqPart{kind: byKey, key: p.quoted()})
		default:
			if key := p.until(yqBlanks + ".[]()|=+*!,"); key.Len() > 0 {
				path = append(path, yqPart{kind: byKey, key: key})
			}
		}
	}
	p.failed = p.failed || len(path) > yaml.MaxDepth
	return path
}

// index reads what follows a [.
func (p *yqParser) index() (part yqPart) {
	switch p.skip(yqBlanks); p.peek() {
	case ']':
		part.kind = byEach
	case '"':
		part = yqPart{kind: byKey, key: p.quoted()}
	default:
		var err error
		if part.index, err = strconv.Atoi(p.until("]").String()); err == nil && part.index >= 0 {
			part.kind = byIndex
		}
	}
	p.expect("]")
	return part
}

// selection reads what follows "select(". Only a test of a field for a text is followed.
func (p *yqParser) selection(depth int) yqPart {
	test := yqParser{cursor{rest: p.balanced(")")}}
	p.expect(")")
	if depth > yaml.MaxDepth || strings.Contains(test.rest.String(), "(") {
		return yqPart{}
	}
	part := yqPart{kind: bySelection, test: test.term(depth + 1)}
	test.expect("==")
	if test.skip(yqBlanks); test.peek() == '"' {
		part.key = test.quoted()
	}
	if test.skip(yqBlanks); test.failed || test.more() || part.key.Len() == 0 || strings.ContainsAny(part.key.String(), "*?") {
		return yqPart{}
	}
	return part
}

func (p *yqParser) quoted() source.Text {
	p.take(`"`)
	text := p.until(`"\`)
	p.failed = p.failed || !p.take(`"`)
	return text
}

// balanced takes all before the first character of a set that stands outside brackets and quotes.
func (p *yqParser) balanced(set string) source.Text {
	s, depth, quoted, at := p.rest.String(), 0, false, 0
	for ; at < len(s) && (quoted || depth > 0 || strings.IndexByte(set, s[at]) < 0); at++ {
		switch c := s[at]; {
		case c == '\\':
			at++
		case c == '"':
			quoted = !quoted
		case !quoted && strings.IndexByte("([{", c) >= 0:
			depth++
		case !quoted && strings.IndexByte(")]}", c) >= 0:
			depth--
		}
	}
	return p.next(at)
}

// value reads the right side of an assignment. Anything but JSON is unknown.
func (p *yqParser) value() *yaml.Node {
	text := p.balanced("|").TrimSpace()
	if node, err := yaml.ParseDocument(text); err == nil && node != nil && isJSON(node) && !strings.HasPrefix(text.String(), "{{") {
		return node
	}
	return yaml.NewUnknown(text.Span())
}

// isJSON reports whether a value has no word without quotes, which would be an expression. A key may be one.
func isJSON(node *yaml.Node) bool {
	switch raw := node.Raw.String(); node.Kind {
	case yaml.String:
		return strings.HasPrefix(raw, `"`) && !strings.Contains(raw, `\(`)
	case yaml.Map, yaml.List:
		return node.Flow && !slices.ContainsFunc(node.Items, func(item *yaml.Node) bool { return !isJSON(item) }) &&
			!slices.ContainsFunc(node.Entries, func(e yaml.Entry) bool { return !isJSON(e.Value) })
	case yaml.Bool:
		return raw == node.String()
	}
	return true
}
