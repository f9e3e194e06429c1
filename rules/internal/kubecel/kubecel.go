// Package kubecel type-checks the CEL expressions in the API server's own configuration files.
//
// It accepts more than any one release does, so that a problem found here is a problem there: every
// library of cel-go is on, and a function that cel-go lacks is taken to be one of Kubernetes' own.
package kubecel

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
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
		ext.Strings(), ext.Lists(), ext.Sets(), ext.TwoVarComprehensions(), ext.Bindings(), ext.Math(), ext.Encoders(),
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
	if env, err = env.Extend(append(libraryCalls(parsed), cel.Variable(variable, variableType))...); err != nil {
		return "", false
	}
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return describe(issues), true
	}
	if got := checked.OutputType(); result == "bool" && got != cel.BoolType && got != cel.DynType {
		return fmt.Sprintf("it gives %s, not bool", got), true
	}
	return "", true
}

func describe(issues *cel.Issues) string {
	return strings.TrimSuffix(issues.Errors()[0].Message, " (in container '')")
}

// libraryCalls declares the functions of Kubernetes' libraries that an expression calls, each for any
// arguments, and the names that qualify them.
func libraryCalls(parsed *cel.Ast) []cel.EnvOption {
	var options []cel.EnvOption
	for _, name := range strings.Fields(namespaces) {
		options = append(options, cel.Variable(name, cel.DynType))
	}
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
