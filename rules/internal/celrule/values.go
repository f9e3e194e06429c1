package celrule

import (
	"fmt"
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/ext"

	"github.com/kubevet/kubevet/rules/internal/helper"
)

var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.Variable("input", cel.MapType(cel.StringType, cel.DynType)),
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true),
		ext.Strings(), ext.Lists(), ext.Sets(), ext.TwoVarComprehensions(),
	}
	for _, function := range helper.All() {
		args := slices.Repeat([]*cel.Type{cel.DynType}, function.Arity)
		options = append(options, cel.Function(function.Name,
			cel.Overload(function.Name, args, cel.DynType, cel.FunctionBinding(binding(function)))))
	}
	return cel.NewEnv(append(options, cel.CustomTypeAdapter(adapter{}))...)
})

func binding(function helper.Function) func(...ref.Val) ref.Val {
	return func(values ...ref.Val) ref.Val {
		args := make([]any, len(values))
		for i, value := range values {
			args[i] = toPlain(value)
		}
		result, defined := function.Call(args)
		if !defined {
			return types.WrapErr(errUndefined)
		}
		if err, failed := result.(error); failed {
			return types.WrapErr(err)
		}
		return adapter{}.NativeToValue(result)
	}
}

// adapter makes null undefined, since null is how a list holds an unknown value.
type adapter struct{}

func (a adapter) NativeToValue(value any) ref.Val {
	switch value := value.(type) {
	case nil:
		return types.WrapErr(errUndefined)
	case map[string]any:
		return types.NewStringInterfaceMap(a, value)
	case []any:
		return types.NewDynamicList(a, value)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// toPlain converts a value to the types of the input.
func toPlain(value ref.Val) any {
	switch value := value.(type) {
	case types.Bool, types.Int, types.Double, types.String:
		return value.Value()
	case types.Uint:
		return int64(value)
	case types.Null, *types.Err:
		return nil
	case traits.Mapper:
		fields := map[string]any{}
		for keys := value.Iterator(); keys.HasNext() == types.True; {
			key := keys.Next()
			fields[fmt.Sprint(key.Value())] = toPlain(value.Get(key))
		}
		return fields
	case traits.Lister:
		items := []any{}
		for rest := value.Iterator(); rest.HasNext() == types.True; {
			items = append(items, toPlain(rest.Next()))
		}
		return items
	}
	return fmt.Sprint(value.Value())
}
