package regorule

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

// skippedStages are the compiler stages that ran before the rule was encoded. The three that remain
// build lookup tables, which are not encoded.
var skippedStages = sync.OnceValue(func() []ast.StageID {
	return slices.DeleteFunc(ast.AllStages(), func(stage ast.StageID) bool {
		return stage == ast.StageSetModuleTree || stage == ast.StageSetRuleTree || stage == ast.StageBuildRuleIndices
	})
})

// Decode gives the rule that Encode wrote. It trusts its input.
func Decode(encoded []byte) (*Rule, error) {
	d := &decoder{data: encoded, all: string(encoded)}
	main := &ast.Package{Path: d.terms()}
	modules := map[string]*ast.Module{}
	for range d.number() {
		d.file = d.text()
		d.module = &ast.Module{Package: &ast.Package{Path: d.terms()}}
		d.module.Rules = decodeList(d, d.rule)
		modules[d.file] = d.module
	}
	compiler := ast.NewCompiler().WithCapabilities(&ast.Capabilities{}).WithSkipStages(skippedStages()...)
	if compiler.Compile(modules); compiler.Failed() {
		return nil, compiler.Errors
	}
	return newRule(compiler, main), nil
}

type decoder struct {
	data []byte
	all  string // a copy of data; decoded strings are slices of it, which saves allocations
	next int

	file   string
	module *ast.Module
	// location is that of the rule being decoded. Its expressions get it too, as theirs are not encoded.
	location *ast.Location
}

func decodeList[T any](d *decoder, decode func() T) []T {
	length := d.number()
	if length == 0 {
		return nil
	}
	items := make([]T, length)
	for i := range items {
		items[i] = decode()
	}
	return items
}

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.data[d.next:])
	d.next += size
	return int(n)
}

func (d *decoder) text() string {
	length := d.number()
	d.next += length
	return d.all[d.next-length : d.next]
}

func (d *decoder) flag() bool { return d.number() != 0 }

func (d *decoder) rule() *ast.Rule {
	d.location = &ast.Location{File: d.file, Row: d.number()}
	rule := &ast.Rule{Module: d.module, Location: d.location, Default: d.flag()}
	rule.Head = &ast.Head{Name: ast.Var(d.text()), Reference: d.terms(), Args: d.terms(), Key: d.term(), Value: d.term(), Location: rule.Location}
	rule.Body = d.body()
	if d.flag() {
		rule.Else = d.rule()
	}
	return rule
}

func (d *decoder) body() ast.Body { return ast.NewBody(decodeList(d, d.expr)...) }

func (d *decoder) expr() *ast.Expr {
	expr := &ast.Expr{Location: d.location, Negated: d.flag()}
	expr.With = decodeList(d, func() *ast.With { return &ast.With{Target: d.term(), Value: d.term()} })
	switch d.number() {
	case tagTermExpr:
		expr.Terms = d.term()
	case tagCallExpr:
		expr.Terms = d.terms()
	case tagEveryExpr:
		expr.Terms = &ast.Every{Key: d.term(), Value: d.term(), Domain: d.term(), Body: d.body()}
	}
	return expr
}

func (d *decoder) terms() []*ast.Term { return decodeList(d, d.term) }

func (d *decoder) term() *ast.Term {
	switch d.number() {
	case tagNull:
		return ast.NullTerm()
	case tagBoolean:
		return ast.BooleanTerm(d.flag())
	case tagNumber:
		return ast.NewTerm(ast.Number(d.text()))
	case tagString:
		return ast.StringTerm(d.text())
	case tagVar:
		return ast.VarTerm(d.text())
	case tagRef:
		return ast.RefTerm(d.terms()...)
	case tagArray:
		return ast.ArrayTerm(d.terms()...)
	case tagSet:
		return ast.SetTerm(d.terms()...)
	case tagObject:
		return ast.ObjectTerm(decodeList(d, func() [2]*ast.Term { return ast.Item(d.term(), d.term()) })...)
	case tagArrayComprehension:
		return ast.ArrayComprehensionTerm(d.term(), d.body())
	case tagSetComprehension:
		return ast.SetComprehensionTerm(d.term(), d.body())
	case tagObjectComprehension:
		return ast.ObjectComprehensionTerm(d.term(), d.term(), d.body())
	default:
		return nil
	}
}
