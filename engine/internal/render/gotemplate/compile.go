package gotemplate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// compiler turns the parser's trees into nodes.
type compiler struct {
	text source.Text
	file *File
	// calls are those of the current template.
	calls []string
	// end is how far the nodes so far reach. The parser only tells where each starts.
	end   int
	depth int
	fault *source.Error
}

func compile(text source.Text, root *parse.Tree, trees map[string]*parse.Tree) (*File, *source.Error) {
	c := &compiler{text: text, file: &File{Defines: map[string]*Template{}}}
	c.file.Template = c.template(root)
	c.file.Source = text
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		if name != fileName {
			c.file.Defines[name] = c.template(trees[name])
		}
	}
	if c.fault != nil {
		return nil, c.fault
	}
	return c.file, nil
}

func (c *compiler) template(tree *parse.Tree) *Template {
	start := int(tree.Root.Pos)
	c.calls, c.end = nil, start
	body, _ := c.list(tree.Root)
	return &Template{Source: c.from(start), Calls: c.calls, body: body, blank: parse.IsEmptyTree(tree.Root)}
}

// take returns the text of a word, and notes how far it reaches.
func (c *compiler) take(start parse.Pos, length int) source.Text {
	end := min(int(start)+length, c.text.Len())
	c.end = max(c.end, end)
	return c.text.Slice(min(int(start), end), end)
}

// from returns the text from a position to the end of the latest node.
func (c *compiler) from(start int) source.Text { return c.text.Slice(min(start, c.end), c.end) }

// enter counts a level of nesting, and reports whether it is within the limit.
func (c *compiler) enter(at parse.Pos) bool {
	if c.depth++; c.depth > eval.MaxDepth && c.fault == nil {
		c.fault = &source.Error{Span: c.take(at, 1).Span(), Message: fmt.Sprintf("the template nests deeper than %d levels", eval.MaxDepth), Limit: true}
	}
	return c.fault == nil
}

func (c *compiler) leave() { c.depth-- }

// list returns some statements, and their stretch.
func (c *compiler) list(list *parse.ListNode) (eval.Node, source.Span) {
	if list == nil || len(list.Nodes) == 0 {
		return nil, source.Span{}
	}
	// A chain of else if is flat in the source.
	if list.Nodes[0].Type() != parse.NodeIf || !strings.HasPrefix(c.text.String()[list.Pos:], "if") {
		defer c.leave()
		if !c.enter(list.Pos) {
			return nil, source.Span{}
		}
	}
	block := make(eval.Block, len(list.Nodes))
	for i, node := range list.Nodes {
		block[i] = c.statement(node)
	}
	return block, c.from(int(list.Pos)).Span()
}

func (c *compiler) statement(node parse.Node) eval.Node {
	switch n := node.(type) {
	case *parse.TextNode:
		return eval.Verbatim{Text: c.take(n.Pos, len(n.Text))}
	case *parse.ActionNode:
		value, at := c.pipeline(n.Pipe)
		if len(n.Pipe.Decl) > 0 {
			return value
		}
		return eval.Print{Value: value, Span: at}
	case *parse.IfNode:
		return c.conditional(&n.BranchNode)
	case *parse.WithNode:
		return c.conditional(&n.BranchNode)
	case *parse.RangeNode:
		l := &loop{variables: variablesOf(n.Pipe)}
		l.over, l.at = c.commands(n.Pipe)
		l.body, l.stretch = c.list(n.List)
		l.otherwise, _ = c.list(n.ElseList)
		return l
	case *parse.TemplateNode:
		name := source.Mapped(n.Name, c.take(n.Pos, len(n.Name)+len(`""`)).Span())
		var dot eval.Node
		if c.calls = append(c.calls, n.Name); n.Pipe != nil {
			dot, _ = c.pipeline(n.Pipe)
		}
		return eval.Print{Value: &call{name: "include", args: []eval.Node{eval.Literal{Value: eval.NewString(name)}, dot}, at: name.Span()}, Span: name.Span()}
	case *parse.BreakNode:
		c.take(n.Pos, len("break"))
		return eval.Goto{Jump: eval.Break}
	case *parse.ContinueNode:
		c.take(n.Pos, len("continue"))
		return eval.Goto{Jump: eval.Continue}
	}
	return nil
}

func (c *compiler) conditional(n *parse.BranchNode) eval.Node {
	b := &conditional{setsDot: n.NodeType == parse.NodeWith}
	b.condition, b.fork.At = c.pipeline(n.Pipe)
	b.then, b.fork.Then = c.list(n.List)
	b.otherwise, b.fork.Else = c.list(n.ElseList)
	return b
}

func variablesOf(pipe *parse.PipeNode) variables {
	v := variables{exist: pipe.IsAssign}
	for _, variable := range pipe.Decl {
		v.names = append(v.names, variable.Ident[0])
	}
	return v
}

// pipeline returns a pipeline with the variable that it sets, and where its commands are written.
func (c *compiler) pipeline(pipe *parse.PipeNode) (eval.Node, source.Span) {
	value, at := c.commands(pipe)
	if len(pipe.Decl) > 0 {
		value = assignment{variablesOf(pipe), value}
	}
	return value, at
}

func (c *compiler) commands(pipe *parse.PipeNode) (value eval.Node, at source.Span) {
	defer c.leave()
	if !c.enter(pipe.Pos) || len(pipe.Cmds) == 0 {
		return nil, source.Span{}
	}
	for i, command := range pipe.Cmds {
		var piped []eval.Node
		if i > 0 {
			piped = []eval.Node{value}
		}
		value = c.command(command, piped)
	}
	return value, c.from(int(pipe.Cmds[0].Pos)).Span()
}

func (c *compiler) command(command *parse.CommandNode, piped []eval.Node) eval.Node {
	head := c.operand(command.Args[0])
	var args []eval.Node
	for _, arg := range command.Args[1:] {
		args = append(args, c.operand(arg))
	}
	args = append(args, piped...)
	at := c.from(int(command.Pos)).Span()
	switch head := head.(type) {
	case *field:
		head.args = append(head.args, args...)
	case *call:
		if command.Args[0].Type() != parse.NodeIdentifier {
			break
		}
		if head.name == "and" || head.name == "or" {
			return connect(args, head.name == "or", at)
		}
		if name, ok := command.Args[min(1, len(command.Args)-1)].(*parse.StringNode); ok && head.name == "include" {
			c.calls = append(c.calls, name.Text)
		}
		head.args, head.piped, head.at = args, piped != nil, at
	}
	return head
}

func connect(operands []eval.Node, either bool, at source.Span) (all eval.Node) {
	for i, operand := range operands {
		if i == 0 {
			all = operand
		} else {
			all = eval.Logic{Left: all, Right: operand, Either: either, Span: at}
		}
	}
	return all
}

func (c *compiler) operand(node parse.Node) eval.Node {
	switch n := node.(type) {
	case *parse.DotNode:
		return eval.Name{Text: source.Mapped(".", c.take(n.Pos, 1).Span())}
	case *parse.FieldNode:
		start := startOf(n.Pos, n.Ident, ".")
		return c.fields(eval.Name{Text: source.Plain(".")}, start, start, n.Ident)
	case *parse.VariableNode:
		start := startOf(n.Pos, n.Ident, "")
		name := source.Mapped(n.Ident[0], c.take(start, len(n.Ident[0])).Span())
		return c.fields(eval.Name{Text: name}, start, start+parse.Pos(name.Len()), n.Ident[1:])
	case *parse.ChainNode:
		return c.fields(c.operand(n.Node), n.Node.Position(), n.Pos, n.Field)
	case *parse.IdentifierNode:
		name := c.take(n.Pos, len(n.Ident))
		c.file.Functions = append(c.file.Functions, name)
		return &call{name: n.Ident, at: name.Span()}
	case *parse.PipeNode:
		value, _ := c.pipeline(n)
		if rest := c.text.String()[c.end:]; strings.HasPrefix(strings.TrimSpace(rest), ")") {
			c.end += strings.IndexByte(rest, ')') + 1
		}
		return value
	}
	return eval.Literal{Value: c.constant(node)}
}

// startOf returns where a chain of names starts. The parser gives it the position of its second name, if it has one.
func startOf(position parse.Pos, names []string, prefix string) parse.Pos {
	if len(names) == 1 {
		return position
	}
	return position - parse.Pos(len(prefix)+len(names[0]))
}

// fields follows names, the first of which is written at next, from a value that is written at start.
func (c *compiler) fields(value eval.Node, start, next parse.Pos, names []string) eval.Node {
	for _, name := range names {
		key := source.Mapped(name, c.take(next+1, len(name)).Span())
		next += parse.Pos(len(".") + len(name))
		value = &field{of: value, key: eval.NewString(key), at: c.from(int(start)).Span()}
	}
	return value
}

func (c *compiler) constant(node parse.Node) eval.Value {
	switch n := node.(type) {
	case *parse.BoolNode:
		return eval.NewBool(n.True, c.take(n.Pos, len(n.String())).Span())
	case *parse.NumberNode:
		at := c.take(n.Pos, len(n.Text)).Span()
		if n.IsInt && (!strings.ContainsAny(n.Text, ".eEpP") || strings.ContainsAny(n.Text, "xX'")) {
			return eval.NewInt(n.Int64, at)
		}
		return newFloat(n.Float64, at)
	case *parse.StringNode:
		return eval.NewString(unquoted(c.take(n.Pos, len(n.Quoted)), n.Text))
	}
	return eval.NewNull(c.take(node.Position(), len("nil")).Span())
}

// unquoted gives the content of a string its place, which is exact up to the first escape.
func unquoted(quoted source.Text, content string) source.Text {
	inner := quoted.Slice(1, quoted.Len()-1)
	if at := strings.IndexAny(inner.String(), "\\\r"); at >= 0 && inner.String() != content {
		return source.Concat(inner.Slice(0, at), source.Mapped(content[at:], inner.From(at).Span()))
	}
	return inner
}
