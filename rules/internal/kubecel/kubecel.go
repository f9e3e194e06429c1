// Package kubecel type-checks the CEL expressions in the API server's own configuration files.
//
// It accepts whatever some release does, so that a problem found here is a problem there. The functions
// of Kubernetes' own libraries are known by name only, and take any arguments.
package kubecel

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/ext"
)

// maxLength keeps checking quick, as cel-go's cost grows faster than an expression. A longer one passes.
const maxLength = 10_000

var baseEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	registry, err := types.NewRegistry()
	if err != nil {
		return nil, err
	}
	return cel.NewEnv(
		cel.CustomTypeAdapter(registry), cel.CustomTypeProvider(provider{registry}),
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.EnableIdentifierEscapeSyntax(),
		ext.Strings(), ext.Lists(), ext.Sets(), ext.TwoVarComprehensions(),
		cel.ASTValidators(cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals(), cel.ValidateRegexLiterals()),
	)
})

// Problem says why the API server refuses an expression, or gives "" if it may accept it. variable is
// the one variable in scope: request, claims or user. result is "bool" or, for anything, "any".
// It is undefined for other arguments.
func Problem(expression, variable, result string) (problem string, defined bool) {
	variableType, known := variableType(variable)
	env, err := baseEnvironment()
	if !known || result != "bool" && result != "any" || err != nil {
		return "", false
	}
	if len(expression) > maxLength {
		return "", true
	}
	parsed, issues := env.Parse(expression)
	if issues.Err() != nil {
		return describe(issues), true
	}
	untyped := libraryCalls(parsed)
	options := append(slices.Clip(untyped), cel.Variable(variable, variableType))
	for name := range strings.FieldsSeq(namespaces) {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	if env, err = env.Extend(options...); err != nil {
		return "", false
	}
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return describe(issues), true
	}
	switch got := checked.OutputType(); {
	case result != "bool" || got.IsExactType(cel.BoolType):
		return "", true
	case got.Kind() != types.DynKind && got.Kind() != types.AnyKind:
		return fmt.Sprintf("it gives %s, not bool", got), true
	case len(untyped) == 0:
		return "it must give bool, and has no fixed type", true
	default:
		return "", true
	}
}

// Uses lists, in order, what an expression reads and calls: "claims.email" for a field of a variable,
// ".name" for any field, and "split()" for a function. It is undefined if the expression does not parse.
func Uses(expression string) ([]string, bool) {
	env, err := baseEnvironment()
	if err != nil || len(expression) > maxLength {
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

func describe(issues *cel.Issues) string {
	return strings.TrimSuffix(issues.Errors()[0].Message, " (in container '')")
}

// libraryCalls declares the functions of Kubernetes' libraries that an expression calls, each for any
// arguments.
func libraryCalls(parsed *cel.Ast) []cel.EnvOption {
	var options []cel.EnvOption
	ast.PreOrderVisit(parsed.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() != ast.CallKind || !slices.Contains(strings.Fields(libraryFunctions), e.AsCall().FunctionName()) {
			return
		}
		call := e.AsCall()
		name, args := call.FunctionName(), slices.Repeat([]*cel.Type{cel.DynType}, len(call.Args()))
		id := fmt.Sprint("kubernetes_", name, len(args), call.IsMemberFunction())
		overload := cel.Overload(id, args, cel.DynType)
		if call.IsMemberFunction() {
			overload = cel.MemberOverload(id, append(args, cel.DynType), cel.DynType)
		}
		options = append(options, cel.Function(name, overload))
	}))
	return options
}
