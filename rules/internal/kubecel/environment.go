package kubecel

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/ext"
	"github.com/google/cel-go/interpreter"
)

// scope is what selects an environment: a minor, a variable and the feature gates.
type scope struct {
	minor    int
	variable string
	// disabledGate is a feature gate that is off, or "" if all are on.
	disabledGate string
}

// environment is the CEL of one scope.
type environment struct {
	// checker has the release's declarations and no code.
	checker *cel.Env
	// planner has the code of the standard functions, to work out constants as the API server does.
	planner  *cel.Env
	planning []cel.ProgramOption
	// backticks says that a field's name may be quoted with them.
	backticks bool
}

var environments sync.Map // scope to func() (*environment, error)

func (s scope) environment() (*environment, error) {
	build, _ := environments.LoadOrStore(s, sync.OnceValues(s.build))
	return build.(func() (*environment, error))()
}

// fullEnv has every macro and validator. The tables cannot hold code, so they name the ones to take from here.
var fullEnv = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.OptionalTypes(), ext.Strings(ext.StringsVersion(2)), ext.Lists(), ext.TwoVarComprehensions())
})

// builder turns the rows of a table into an environment.
type builder struct {
	environment
	fullEnv  *cel.Env
	provider provider
	macros   []cel.Macro
	// declarations and features are the checker's options, and code is the planner's.
	declarations, features, code []cel.EnvOption
}

func (s scope) build() (*environment, error) {
	full, err := fullEnv()
	if err != nil {
		return nil, err
	}
	registry, err := types.NewRegistry()
	if err != nil {
		return nil, err
	}
	b := builder{fullEnv: full, provider: provider{registry, map[string]*cel.Type{}, map[string]map[string]*cel.Type{}}}
	gates := valuesAt(gatesTable, s.minor)
	for r := range rows(environmentTable) {
		kind, name, _ := strings.Cut(r.key, " ")
		if s.minor < r.from || r.to < s.minor || kind == "variable" && name != s.variable || s.disabledGate != "" && gates[r.key] == s.disabledGate {
			continue
		}
		if !b.add(kind, name, r.value) {
			return nil, fmt.Errorf("the CEL of Kubernetes 1.%d has the %s, which kubevet cannot model", s.minor, r.key)
		}
	}
	e := b.environment
	// The declarations come first, so that overloads are tried in the table's order. The provider comes
	// last, since libraries can register their types only with cel-go's own.
	last := []cel.EnvOption{cel.ClearMacros(), cel.Macros(b.macros...), cel.CustomTypeProvider(b.provider)}
	if e.checker, err = cel.NewCustomEnv(slices.Concat(b.declarations, b.features, last)...); err != nil {
		return nil, err
	}
	e.planner, err = cel.NewEnv(append(b.code, cel.CustomTypeProvider(b.provider))...)
	return &e, err
}

// add applies one row of the table, and gives false if it does not recognize the row.
func (b *builder) add(kind, name, value string) bool {
	switch kind {
	case "variable":
		b.declarations = append(b.declarations, cel.Variable(name, parseType(value)))
	case "function":
		b.addFunction(name, value)
	case "type":
		b.provider.named[name] = parseType(value)
	case "field":
		object, field, _ := strings.Cut(name, " ")
		if b.provider.fields[object] == nil {
			b.provider.fields[object] = map[string]*cel.Type{}
		}
		b.provider.fields[object][field] = parseType(value)
	case "pattern":
		index, _ := strconv.Atoi(value)
		b.planning = append(b.planning, cel.OptimizeRegex(&interpreter.RegexOptimization{Function: name, RegexIndex: index, Factory: checkPattern}))
	case "macro":
		macros := b.fullEnv.Macros()
		i := slices.IndexFunc(macros, func(m cel.Macro) bool { return m.MacroKey() == name })
		if i < 0 {
			return false
		}
		b.macros = append(b.macros, macros[i])
	case "feature":
		return b.addFeature(name)
	default:
		return false
	}
	return true
}

// addFunction declares overloads, each written "ID member|global ARGUMENT... RESULT", with tabs between them.
func (b *builder) addFunction(name, overloads string) {
	var options []cel.FunctionOpt
	for overload := range strings.SplitSeq(overloads, "\t") {
		words := strings.Fields(overload)
		var signature []*cel.Type
		for _, word := range words[2:] {
			signature = append(signature, parseType(word))
		}
		declare, last := cel.Overload, len(signature)-1
		if words[1] == "member" {
			declare = cel.MemberOverload
		}
		options = append(options, declare(words[0], signature[:last], signature[last]))
		if last == 0 {
			// The planner wants code for a function without arguments, although it does not call it.
			unused := cel.FunctionBinding(func(...ref.Val) ref.Val { return types.NullValue })
			b.code = append(b.code, cel.Function(name, declare(words[0], nil, signature[0], unused)))
		}
	}
	b.declarations = append(b.declarations, cel.Function(name, options...))
}

func checkPattern(call interpreter.InterpretableCall, pattern string) (interpreter.InterpretableCall, error) {
	_, err := regexp.Compile(pattern)
	return call, err
}
