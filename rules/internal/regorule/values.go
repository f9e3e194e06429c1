package regorule

import (
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/types"

	"github.com/kubevet/kubevet/rules/internal/helper"
)

// helpers are the helper functions as OPA's builtins. They are passed to each query, not registered,
// so that a program that embeds kubevet keeps its own OPA as it was.
var helpers = sync.OnceValue(func() map[string]*topdown.Builtin {
	builtins := map[string]*topdown.Builtin{}
	for _, function := range helper.All() {
		signature := types.NewFunction(slices.Repeat([]types.Type{types.A}, function.Arity), types.A)
		builtins[function.Name] = &topdown.Builtin{
			Decl: &ast.Builtin{Name: function.Name, Decl: signature},
			Func: builtin(function),
		}
	}
	return builtins
})

func builtin(function helper.Function) topdown.BuiltinFunc {
	return func(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
		args := make([]any, function.Arity)
		for i := range args {
			args[i] = toPlain(operands[i].Value)
		}
		result, defined := function.Call(args)
		if !defined {
			return nil
		}
		if err, failed := result.(error); failed {
			return topdown.Halt{Err: errorAt(call.Location, err.Error())}
		}
		value, err := ast.InterfaceToValue(result)
		if err != nil {
			return topdown.Halt{Err: err}
		}
		return yield(ast.NewTerm(value))
	}
}

// toPlain converts a value to the types of the input. A set becomes a sorted list.
func toPlain(value ast.Value) any {
	switch value := value.(type) {
	case ast.Boolean:
		return bool(value)
	case ast.String:
		return string(value)
	case ast.Number:
		if whole, ok := value.Int64(); ok {
			return whole
		}
		number, _ := value.Float64()
		return number
	case ast.Object:
		fields := make(map[string]any, value.Len())
		value.Foreach(func(key, item *ast.Term) {
			name, ok := key.Value.(ast.String)
			if !ok {
				name = ast.String(key.String())
			}
			fields[string(name)] = toPlain(item.Value)
		})
		return fields
	case interface{ Foreach(func(*ast.Term)) }:
		items := []any{}
		value.Foreach(func(item *ast.Term) { items = append(items, toPlain(item.Value)) })
		return items
	}
	return nil
}
