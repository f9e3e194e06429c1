package hcl

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// maxChain bounds a chain such as a + b + c, which is flat in the source, but deep as a tree.
const maxChain = 10 * eval.MaxDepth

// splatItem is the variable that holds the item of a splat. No identifier can clash with it.
const splatItem = "*"

// compiler turns the library's syntax tree into the evaluator's.
type compiler struct {
	text source.Text
	// bound are the variables of the enclosing loops.
	bound      []string
	references [][]string
	depth      int
	fault      *source.Error
}

func (c *compiler) span(at hcl.Range) source.Span { return within(c.text, at).Span() }

func (c *compiler) nodes(all []hclsyntax.Expression) (nodes []eval.Node, spans []source.Span) {
	for _, syntax := range all {
		nodes, spans = append(nodes, c.node(syntax)), append(spans, c.span(syntax.Range()))
	}
	return nodes, spans
}

func (c *compiler) node(syntax hclsyntax.Expression) eval.Node {
	if syntax == nil {
		return nil
	}
	written := within(c.text, syntax.Range())
	at := written.Span()
	defer func() { c.depth-- }()
	if c.depth++; c.depth > maxChain {
		c.fault = tooDeep(at)
		return nil
	}
	switch x := syntax.(type) {
	case *hclsyntax.LiteralValueExpr:
		return constant(x.Val, written)
	case *hclsyntax.ParenthesesExpr:
		return c.node(x.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return c.node(x.Wrapped)
	case *hclsyntax.TemplateExpr:
		return c.parts(x, strings.HasPrefix(written.String(), `"`))
	case *hclsyntax.ScopeTraversalExpr:
		return c.reference(x.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return c.steps(c.node(x.Source), x.Traversal, at)
	case *hclsyntax.IndexExpr:
		return access{c.node(x.Collection), []eval.Node{c.node(x.Key)}, at}
	case *hclsyntax.SplatExpr:
		return splat{c.node(x.Source), c.node(x.Each), at}
	case *hclsyntax.AnonSymbolExpr:
		return eval.Name{Text: source.Mapped(splatItem, at)}
	case *hclsyntax.TupleConsExpr:
		items, _ := c.nodes(x.Exprs)
		return eval.ListOf{Items: items, Span: at}
	case *hclsyntax.ObjectConsExpr:
		return c.object(x)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(x.Wrapped); name != "" && !x.ForceNonLiteral {
			return eval.Literal{Value: eval.NewString(written)}
		}
		return c.node(x.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return conditional{c.fork(x), c.node(x.Condition), c.node(x.TrueResult), c.node(x.FalseResult)}
	case *hclsyntax.ForExpr:
		return c.loop(x, c.node)
	case *hclsyntax.FunctionCallExpr:
		args, spans := c.nodes(x.Args)
		return invocation{name: strings.TrimPrefix(x.Name, "core::"), args: args, spans: spans, expands: x.ExpandFinal, span: at}
	case *hclsyntax.BinaryOpExpr:
		return operation{x.Op, []eval.Node{c.node(x.LHS), c.node(x.RHS)}, at}
	case *hclsyntax.UnaryOpExpr:
		return operation{x.Op, []eval.Node{c.node(x.Val)}, at}
	}
	return eval.Unsupported{Text: written}
}

func constant(v cty.Value, written source.Text) eval.Node {
	if v.Type() == cty.String {
		return eval.Literal{Value: eval.NewString(placed(v.AsString(), written))}
	}
	if value, ok := scalarOf(v, written.Span()); ok {
		return eval.Literal{Value: value}
	}
	return eval.Unsupported{Text: written}
}

func (c *compiler) reference(traversal hcl.Traversal) eval.Node {
	at := c.span(traversal.SourceRange())
	names := []string{traversal.RootName()}
	if slices.Contains(c.bound, names[0]) {
		return c.steps(eval.Name{Text: within(c.text, traversal[0].SourceRange())}, traversal[1:], at)
	}
	for _, step := range traversal[1:] {
		attribute, ok := step.(hcl.TraverseAttr)
		if !ok {
			break
		}
		names = append(names, attribute.Name)
	}
	names = slices.Clip(names)
	c.references = append(c.references, names)
	return reference{names, c.keys(traversal[1:]), at}
}

func (c *compiler) steps(subject eval.Node, steps hcl.Traversal, at source.Span) eval.Node {
	if len(steps) == 0 {
		return subject
	}
	return access{subject, c.keys(steps), at}
}

func (c *compiler) keys(steps hcl.Traversal) (keys []eval.Node) {
	for _, step := range steps {
		switch written := within(c.text, step.SourceRange()); step := step.(type) {
		case hcl.TraverseAttr:
			keys = append(keys, constant(cty.StringVal(step.Name), written))
		case hcl.TraverseIndex:
			keys = append(keys, constant(step.Key, written))
		}
	}
	return keys
}

func (c *compiler) object(x *hclsyntax.ObjectConsExpr) eval.Node {
	n := object{span: c.span(x.SrcRange)}
	for _, item := range x.Items {
		n.keys, n.values = append(n.keys, c.node(item.KeyExpr)), append(n.values, c.node(item.ValueExpr))
	}
	return n
}

func (c *compiler) fork(x *hclsyntax.ConditionalExpr) eval.Fork {
	stretch := func(arm hclsyntax.Expression) source.Span {
		if arm.Range().Empty() {
			return source.Span{}
		}
		return c.span(arm.Range())
	}
	return eval.Fork{At: c.span(x.Condition.Range()), Then: stretch(x.TrueResult), Else: stretch(x.FalseResult)}
}

func (c *compiler) loop(x *hclsyntax.ForExpr, body func(hclsyntax.Expression) eval.Node) loop {
	n := loop{keyName: x.KeyVar, itemName: x.ValVar, collection: c.node(x.CollExpr), groups: x.Group, span: c.span(x.SrcRange), body: c.span(x.ValExpr.Range())}
	outer := c.bound
	c.bound = append(c.bound, x.KeyVar, x.ValVar)
	n.key, n.value, n.filter = c.node(x.KeyExpr), body(x.ValExpr), c.node(x.CondExpr)
	c.bound = outer
	if x.KeyExpr != nil {
		n.body = c.span(hcl.RangeBetween(x.KeyExpr.Range(), x.ValExpr.Range()))
	}
	if x.CondExpr != nil {
		n.condition = c.span(x.CondExpr.Range())
	}
	return n
}

// parts compiles a template, or the body of one of its directives.
func (c *compiler) parts(x *hclsyntax.TemplateExpr, quoted bool) eval.Node {
	body := func(syntax hclsyntax.Expression) eval.Node {
		if inner, ok := syntax.(*hclsyntax.TemplateExpr); ok {
			return c.parts(inner, quoted)
		}
		return c.node(syntax)
	}
	n := interpolation{span: c.span(x.SrcRange)}
	for _, part := range x.Parts {
		written := within(c.text, part.Range())
		var node eval.Node
		switch p := part.(type) {
		case *hclsyntax.LiteralValueExpr:
			if p.Val.Type() == cty.String {
				node = eval.Literal{Value: eval.NewString(literalText(p.Val.AsString(), written, quoted))}
				if len(x.Parts) == 1 {
					return node
				}
			}
		case *hclsyntax.ConditionalExpr:
			if strings.HasPrefix(written.String(), "%{") {
				node = conditional{c.fork(p), c.node(p.Condition), body(p.TrueResult), body(p.FalseResult)}
			}
		case *hclsyntax.TemplateJoinExpr:
			if each, ok := p.Tuple.(*hclsyntax.ForExpr); ok {
				node = repetition{c.loop(each, body)}
			}
		}
		if node == nil {
			node = c.node(part)
		}
		n.parts, n.spans = append(n.parts, node), append(n.spans, written.Span())
	}
	if len(n.parts) == 0 {
		return eval.Literal{Value: eval.NewString(source.Mapped("", n.span))}
	}
	return n
}
