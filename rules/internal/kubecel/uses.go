package kubecel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// Uses lists, in order, what an expression reads and calls: "claims.email" for a field of a variable,
// ".name" for any field, and "split()" for a function. It is undefined if the expression does not parse.
func Uses(expression string) ([]string, bool) {
	env, err := fullEnv()
	if err != nil {
		return nil, false
	}
	parsed, issues := env.Parse(expression)
	if issues.Err() != nil {
		return nil, false
	}
	var names []string
	read := func(operand ast.Expr, field string) {
		names = append(names, "."+field)
		if operand.Kind() == ast.IdentKind {
			names = append(names, operand.AsIdent()+"."+field)
		}
	}
	ast.PreOrderVisit(parsed.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		switch call := e.AsCall(); {
		case e.Kind() == ast.SelectKind:
			read(e.AsSelect().Operand(), e.AsSelect().FieldName())
		case call.FunctionName() == operators.OptSelect:
			read(call.Args()[0], fmt.Sprint(call.Args()[1].AsLiteral()))
		case e.Kind() == ast.CallKind && !strings.ContainsAny(call.FunctionName(), "_@"):
			names = append(names, call.FunctionName()+"()")
		}
	}))
	slices.Sort(names)
	return slices.Compact(names), true
}
