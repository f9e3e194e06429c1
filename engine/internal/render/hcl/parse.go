package hcl

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Body is the content of a file or a block.
type Body struct {
	// Attributes and Blocks are in the order of the file.
	Attributes []Attribute
	Blocks     []Block
	Span       source.Span
}

// Get returns the value of an attribute, or nil. It accepts a nil body.
func (b *Body) Get(name string) *Expression {
	if b != nil {
		for _, attribute := range b.Attributes {
			if attribute.Name.String() == name {
				return attribute.Value
			}
		}
	}
	return nil
}

// Attribute is "name = value".
type Attribute struct {
	Name  source.Text
	Value *Expression
}

// Block is `type "label" { ... }`.
type Block struct {
	Type   source.Text
	Labels []source.Text
	Body   *Body
	Span   source.Span
}

// Expression is an attribute's value. It may be evaluated by several runs at once. Its methods accept nil.
type Expression struct {
	node       eval.Node
	span       source.Span
	references [][]string
}

// Span returns where the expression is written.
func (e *Expression) Span() source.Span {
	if e == nil {
		return source.Span{}
	}
	return e.span
}

// References lists the names that the expression takes from its module, such as [var x y], up to the first index.
func (e *Expression) References() [][]string {
	if e == nil {
		return nil
	}
	return e.references
}

// Parse reads a .tf, .tofu or .tfvars file.
func Parse(text source.Text) (*Body, *source.Error) {
	if limit := withinLimits(text, hclsyntax.LexConfig); limit != nil {
		return nil, limit
	}
	file, diagnostics := hclsyntax.ParseConfig([]byte(text.String()), "", hcl.InitialPos)
	syntax, ok := file.Body.(*hclsyntax.Body)
	if !ok || diagnostics.HasErrors() {
		return nil, faultOf(text, diagnostics)
	}
	c := &compiler{text: text}
	if body := c.body(syntax); c.fault == nil {
		return body, nil
	}
	return nil, c.fault
}

func parseTemplate(text source.Text) (eval.Node, *source.Error) {
	c := &compiler{text: text}
	tree := c.template()
	return tree, c.fault
}

// template parses the whole text as a template. If that fails, it sets the compiler's error.
func (c *compiler) template() eval.Node {
	if s := c.text.String(); !strings.Contains(s, "${") && !strings.Contains(s, "%{") {
		return eval.Literal{Value: eval.NewString(normalized(c.text))}
	}
	return c.parse(hclsyntax.LexTemplate, hclsyntax.ParseTemplate, func(syntax hclsyntax.Expression) eval.Node {
		if whole, ok := syntax.(*hclsyntax.TemplateExpr); ok {
			return c.parts(whole, false)
		}
		return c.node(syntax)
	})
}

type (
	lexer  func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)
	parser func([]byte, string, hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics)
)

func (c *compiler) parse(lex lexer, parse parser, compile func(hclsyntax.Expression) eval.Node) eval.Node {
	if c.fault = withinLimits(c.text, lex); c.fault != nil {
		return nil
	}
	syntax, diagnostics := parse([]byte(c.text.String()), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		c.fault = faultOf(c.text, diagnostics)
		return nil
	}
	return compile(syntax)
}

// faultOf words the first of the parser's errors.
func faultOf(text source.Text, diagnostics hcl.Diagnostics) *source.Error {
	if conflict := source.Conflict(text); conflict != nil {
		return conflict
	}
	first := diagnostics[0]
	fault := &source.Error{Span: text.Slice(0, 0).Span(), Message: strings.ToLower(first.Summary[:1]) + first.Summary[1:], Unevaluated: !text.Known()}
	if first.Subject != nil {
		fault.Span = within(text, *first.Subject).Span()
	}
	// Some details name a second place, in the library's own terms.
	if detail, _, _ := strings.Cut(first.Detail, "\n"); detail != "" && !strings.Contains(detail, " at :") {
		fault.Message += ". " + strings.TrimSuffix(detail, ".")
	}
	return fault
}

func within(text source.Text, at hcl.Range) source.Text {
	end := min(at.End.Byte, text.Len())
	return text.Slice(min(at.Start.Byte, end), end)
}

func (c *compiler) body(syntax *hclsyntax.Body) *Body {
	body := &Body{Span: c.span(syntax.SrcRange)}
	inOrder := func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte }
	for _, attribute := range slices.SortedFunc(maps.Values(syntax.Attributes), inOrder) {
		c.references = nil
		node := c.node(attribute.Expr)
		value := &Expression{node: node, span: c.span(attribute.Expr.Range()), references: c.references}
		body.Attributes = append(body.Attributes, Attribute{Name: within(c.text, attribute.NameRange), Value: value})
	}
	for _, block := range syntax.Blocks {
		labels := make([]source.Text, len(block.Labels))
		for i, label := range block.Labels {
			labels[i] = placed(label, within(c.text, block.LabelRanges[i]))
		}
		body.Blocks = append(body.Blocks, Block{Type: within(c.text, block.TypeRange), Labels: labels, Body: c.body(block.Body), Span: c.span(block.Range())})
	}
	return body
}
