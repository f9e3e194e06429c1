package regorule

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// An encoded rule is its syntax tree as OPA's compiler leaves it, written out in prefix order. A list
// or a text starts with its length, and an expression or a term with one of these tags.
const (
	tagAbsent = iota
	tagNull
	tagBoolean
	tagNumber
	tagString
	tagVar
	tagRef
	tagArray
	tagSet
	tagObject
	tagArrayComprehension
	tagSetComprehension
	tagObjectComprehension

	tagTermExpr
	tagCallExpr
	tagEveryExpr
)

// Encode serializes the compiled rule for Decode, with only those parts of its libraries that it uses.
func (r *Rule) Encode() ([]byte, error) {
	reached := map[*ast.Rule]bool{}
	for _, rule := range r.compiler.GetRulesExact(r.findings) {
		r.markReachable(rule, reached)
	}
	var e encoder
	e.terms(r.findings[:len(r.findings)-1])
	encodeList(&e, slices.Sorted(maps.Keys(r.compiler.Modules)), func(file string) {
		module := r.compiler.Modules[file]
		e.text(file)
		e.terms(module.Package.Path)
		encodeList(&e, slices.DeleteFunc(slices.Clone(module.Rules), func(rule *ast.Rule) bool { return !reached[rule] }), e.rule)
	})
	return e.data, e.err
}

func (r *Rule) markReachable(rule *ast.Rule, reached map[*ast.Rule]bool) {
	if rule == nil || reached[rule] {
		return
	}
	reached[rule] = true
	r.markReachable(rule.Else, reached)
	for next := range r.compiler.Graph.Dependencies(rule) {
		r.markReachable(next.(*ast.Rule), reached)
	}
}

type encoder struct {
	data []byte
	err  error
}

func encodeList[T any](e *encoder, items []T, encode func(T)) {
	e.number(len(items))
	for _, item := range items {
		encode(item)
	}
}

func (e *encoder) number(n int) { e.data = binary.AppendUvarint(e.data, uint64(n)) }

func (e *encoder) text(text string) {
	e.number(len(text))
	e.data = append(e.data, text...)
}

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}

func (e *encoder) rule(rule *ast.Rule) {
	e.number(rule.Location.Row)
	e.flag(rule.Default)
	e.text(string(rule.Head.Name))
	e.terms(rule.Head.Reference)
	e.terms(rule.Head.Args)
	e.term(rule.Head.Key)
	e.term(rule.Head.Value)
	e.body(rule.Body)
	e.flag(rule.Else != nil)
	if rule.Else != nil {
		e.rule(rule.Else)
	}
}

func (e *encoder) body(body ast.Body) { encodeList(e, body, e.expr) }

func (e *encoder) expr(expr *ast.Expr) {
	e.flag(expr.Negated)
	encodeList(e, expr.With, func(with *ast.With) {
		e.term(with.Target)
		e.term(with.Value)
	})
	switch terms := expr.Terms.(type) {
	case *ast.Term:
		e.number(tagTermExpr)
		e.term(terms)
	case []*ast.Term:
		e.number(tagCallExpr)
		e.terms(terms)
	case *ast.Every:
		e.number(tagEveryExpr)
		e.term(terms.Key)
		e.term(terms.Value)
		e.term(terms.Domain)
		e.body(terms.Body)
	default:
		e.err = fmt.Errorf("%s: an expression of the type %T cannot be precompiled", expr.Location, terms)
	}
}

func (e *encoder) terms(terms []*ast.Term) { encodeList(e, terms, e.term) }

func (e *encoder) term(term *ast.Term) {
	if term == nil {
		e.number(tagAbsent)
		return
	}
	switch value := term.Value.(type) {
	case ast.Null:
		e.number(tagNull)
	case ast.Boolean:
		e.number(tagBoolean)
		e.flag(bool(value))
	case ast.Number:
		e.number(tagNumber)
		e.text(string(value))
	case ast.String:
		e.number(tagString)
		e.text(string(value))
	case ast.Var:
		e.number(tagVar)
		e.text(string(value))
	case ast.Ref:
		e.number(tagRef)
		e.terms(value)
	case *ast.Array:
		e.number(tagArray)
		e.number(value.Len())
		value.Foreach(e.term)
	case ast.Set:
		e.number(tagSet)
		e.terms(value.Slice())
	case ast.Object:
		e.number(tagObject)
		e.number(value.Len())
		value.Foreach(func(key, item *ast.Term) {
			e.term(key)
			e.term(item)
		})
	case *ast.ArrayComprehension:
		e.number(tagArrayComprehension)
		e.term(value.Term)
		e.body(value.Body)
	case *ast.SetComprehension:
		e.number(tagSetComprehension)
		e.term(value.Term)
		e.body(value.Body)
	case *ast.ObjectComprehension:
		e.number(tagObjectComprehension)
		e.term(value.Key)
		e.term(value.Value)
		e.body(value.Body)
	default:
		e.err = fmt.Errorf("%s: a term of the type %T cannot be precompiled", term.Location, value)
	}
}
