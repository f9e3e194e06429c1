//go:build ignore

// Command probe describes the CEL of the k8s.io/apiserver that it is built against. It must compile
// with every release since 1.29, so it uses reflection where their interfaces differ.
//
// Its argument is a file that holds a request. It prints a report. Both are JSON; see ../celfacts.go.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/decls"
	"github.com/google/cel-go/common/types"
	authentication "k8s.io/apiserver/pkg/authentication/cel"
	authorization "k8s.io/apiserver/pkg/authorization/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/apiserver/pkg/util/feature"
)

type request struct {
	Gates       map[string]bool
	Expressions []string
}

type report struct {
	Gates       map[string]bool
	Environment map[string]string
	Accepted    map[string]bool
}

// features are told by behaviour: a release has one if it takes the first expression and refuses the second.
// Where only the first matters, the second is "?", which no release parses.
var features = map[string][2]string{
	"optional-syntax":          {"claims.?a", "?"},
	"backtick-escapes":         {"claims.`a-b`", "?"},
	"mixed-number-comparisons": {"1 < 2.0", "?"},
	"homogeneous-literals":     {"[1, 2]", "[1, 'a']"},
	"format-checks":            {"'%d'.format([1])", "'%d'.format(['a'])"},
	"mixed-format-arguments":   {"'%s%d'.format(['a', 1])", "['a', 1]"},
	"format-needs-literal":     {"'a'.format([])", "string(claims.a).format([])"},
	"untyped-second-variable":  {"['a'].all(i, x, x == 'a')", "dyn(['a']).all(i, x, x == 'a')"},
	"lenient-timestamps":       {"timestamp('2024-01-01T0:00:00Z')", "timestamp('a')"},
	"regex-literals":           {"matches('a', claims.a)", "matches('(', claims.a)"},
	"constant-conversions":     {"int('1')", "int('a')"},
}

func main() {
	var in request
	check(json.Unmarshal(must(os.ReadFile(os.Args[1])), &in))
	out := report{Gates: map[string]bool{}, Accepted: map[string]bool{}}
	if err := feature.DefaultMutableFeatureGate.SetFromMap(in.Gates); err != nil {
		// The gate is locked, or another one depends on it.
		check(json.NewEncoder(os.Stdout).Encode(out))
		return
	}
	for name := range feature.DefaultMutableFeatureGate.GetAll() {
		if name != "AllAlpha" && name != "AllBeta" {
			out.Gates[string(name)] = feature.DefaultFeatureGate.Enabled(name)
		}
	}
	p := newProbe()
	p.describe()
	out.Environment = p.rows
	for _, line := range in.Expressions {
		parts := strings.SplitN(line, " ", 3)
		out.Accepted[line] = p.accepts(parts[0], parts[1], parts[2])
	}
	check(json.NewEncoder(os.Stdout).Encode(out))
}

type probe struct {
	authentication authentication.Compiler
	authorization  authorization.Compiler
	rows           map[string]string
	typeNames      map[string]bool
}

// newProbe makes the compilers as the API server does when it starts.
func newProbe() *probe {
	newBase := reflect.ValueOf(environment.MustBaseEnvSet)
	// From 1.30 to 1.34 a second argument turns on strict costs.
	args := []reflect.Value{reflect.ValueOf(environment.DefaultCompatibilityVersion()), reflect.ValueOf(true)}
	base := newBase.Call(args[:newBase.Type().NumIn()])[0].Interface().(*environment.EnvSet)
	return &probe{
		authentication: authentication.NewCompiler(base), authorization: authorization.NewCompiler(base),
		rows: map[string]string{}, typeNames: map[string]bool{},
	}
}

func (p *probe) accepts(variable, result, expression string) bool {
	// Some constants make cel-go panic, which stops the API server too.
	defer func() { _ = recover() }()
	var accessor authentication.ExpressionAccessor = &authentication.ClaimMappingExpression{Expression: expression}
	if result == "bool" {
		accessor = &authentication.ClaimValidationCondition{Expression: expression}
	}
	var err error
	switch variable {
	case "claims":
		_, err = p.authentication.CompileClaimsExpression(accessor)
	case "user":
		_, err = p.authentication.CompileUserExpression(accessor)
	case "request":
		_, err = p.authorization.CompileCELExpression(accessor)
	default:
		log.Fatalf("%q is not claims, user or request", variable)
	}
	return err == nil
}

// describe reads the environments for stored expressions, which both compilers use. Unlike those for
// new expressions, they have every library of the release, whatever its compatibility version is.
func (p *probe) describe() {
	sets := private[map[string]*environment.EnvSet](p.authentication, "varEnvs")
	for name, set := range sets {
		p.addVariable(must(set.Env(environment.StoredExpressions)), name)
	}
	env := must(private[*environment.EnvSet](p.authorization, "envSet").Env(environment.StoredExpressions))
	p.addVariable(env, "request")
	for _, function := range private[map[string]*decls.FunctionDecl](env, "functions") {
		if !function.IsDeclarationDisabled() {
			p.addFunction(function)
		}
	}
	for _, macro := range private[[]cel.Macro](env, "macros") {
		p.rows["macro "+macro.MacroKey()] = ""
	}
	for name, examples := range features {
		if p.accepts("claims", "any", examples[0]) && !p.accepts("claims", "any", examples[1]) {
			p.rows["feature "+name] = ""
		}
	}
	for name := range p.typeNames {
		if checked, issues := env.Compile(name); issues.Err() == nil && p.accepts("claims", "any", name) {
			if denoted := checked.OutputType().Parameters(); len(denoted) == 1 {
				p.rows["type "+name] = p.text(denoted[0])
			}
		}
	}
}

func (p *probe) addVariable(env *cel.Env, name string) {
	checked, issues := env.Compile(name)
	check(issues.Err())
	p.rows["variable "+name] = p.text(checked.OutputType())
	provider, ok := any(env.CELTypeProvider()).(*apiservercel.DeclTypeProvider)
	if !ok {
		// Before 1.31, cel-go wraps it.
		provider = private[*apiservercel.DeclTypeProvider](env.CELTypeProvider(), "TypeProvider")
	}
	p.addFields(provider, checked.OutputType())
}

func (p *probe) addFields(provider *apiservercel.DeclTypeProvider, t *cel.Type) {
	for _, parameter := range t.Parameters() {
		p.addFields(provider, parameter)
	}
	if object, ok := provider.FindDeclType(t.TypeName()); ok && t.Kind() == types.StructKind {
		for name, field := range object.Fields {
			p.rows["field "+t.TypeName()+" "+name] = p.text(field.Type.CelType())
			p.addFields(provider, field.Type.CelType())
		}
	}
}

// addFunction keeps the order of the overloads, in which the type checker tries them.
func (p *probe) addFunction(function *decls.FunctionDecl) {
	var overloads []string
	for _, overload := range function.OverloadDecls() {
		words := []string{overload.ID(), "global"}
		if overload.IsMemberFunction() {
			words[1] = "member"
		}
		for _, t := range append(slices.Clone(overload.ArgTypes()), overload.ResultType()) {
			words = append(words, p.text(t))
		}
		overloads = append(overloads, strings.Join(words, " "))
		p.addPattern(function.Name(), overload)
	}
	p.rows["function "+function.Name()] = strings.Join(overloads, "\t")
}

// addPattern notes the argument of a method that must be a regular expression, if it is a constant.
func (p *probe) addPattern(name string, overload *decls.OverloadDecl) {
	for i, t := range overload.ArgTypes() {
		if i == 0 || !overload.IsMemberFunction() || t.Kind() != types.StringKind {
			continue
		}
		acceptsText := func(text string) bool {
			args := slices.Repeat([]string{"dyn(claims.a)"}, len(overload.ArgTypes()))
			args[i] = strconv.Quote(text)
			return p.accepts("claims", "any", fmt.Sprintf("%s.%s(%s)", args[0], name, strings.Join(args[1:], ", ")))
		}
		if acceptsText("(a)") && !acceptsText("(a") {
			p.rows["pattern "+name] = strconv.Itoa(i)
		}
	}
}

// text writes a type: "string", "list(~T)" with a type parameter, "net.IP()" if it is opaque, and
// "kubernetes.URL{}" for an object.
func (p *probe) text(t *cel.Type) string {
	if t.Kind() == types.TypeParamKind {
		return "~" + t.TypeName()
	}
	p.typeNames[t.TypeName()] = true
	var parameters []string
	for _, parameter := range t.Parameters() {
		parameters = append(parameters, p.text(parameter))
	}
	switch {
	case t.Kind() == types.StructKind:
		return t.TypeName() + "{}"
	case t.Kind() == types.OpaqueKind || len(parameters) > 0:
		return t.TypeName() + "(" + strings.Join(parameters, ",") + ")"
	}
	return t.TypeName()
}

// private reads an unexported field of the struct that owner points to.
func private[T any](owner any, name string) T {
	field := reflect.ValueOf(owner).Elem().FieldByName(name)
	if !field.IsValid() {
		log.Fatalf("%T has no field %s", owner, name)
	}
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Interface().(T)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
