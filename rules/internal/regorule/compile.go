// Package regorule compiles and evaluates a rule written in Rego.
package regorule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

const entrypoint = "findings"

// Module is the text of a Rego file.
type Module struct{ Path, Text string }

// Rule is a compiled rule. It is safe for concurrent use.
type Rule struct {
	compiler *ast.Compiler
	findings ast.Ref
	query    ast.Body
	cache    findingsCache
}

// capabilities leave out whatever reads the network, the clock, the environment or random numbers.
var capabilities = sync.OnceValue(func() *ast.Capabilities {
	c := ast.CapabilitiesForThisVersion()
	c.AllowNet = []string{}
	c.Builtins = slices.DeleteFunc(c.Builtins, func(b *ast.Builtin) bool { return b.Nondeterministic })
	for _, helper := range helpers() {
		c.Builtins = append(c.Builtins, helper.Decl)
	}
	return c
})

// Compile compiles a rule and the libraries that it imports. An error gives the file and line.
func Compile(rule Module, libraries *Libraries) (*Rule, error) {
	main, err := parse(rule)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(main.Rules, isEntrypoint) {
		return nil, errorAt(main.Package.Location, "the module has no `findings contains ...` rule")
	}
	modules := map[string]*ast.Module{rule.Path: main}
	if err := libraries.addImports(main, modules); err != nil {
		return nil, err
	}
	compiler := ast.NewCompiler().WithCapabilities(capabilities()).WithStageAfterID(ast.StageCheckDeprecatedBuiltins,
		ast.CompilerStageDefinition{Name: "ReadInputFromStore", Stage: readInputFromStore})
	if compiler.Compile(modules); compiler.Failed() {
		return nil, firstError(rule.Path, compiler.Errors)
	}
	return newRule(compiler, main.Package), nil
}

func newRule(compiler *ast.Compiler, main *ast.Package) *Rule {
	findings := main.Path.Append(ast.StringTerm(entrypoint))
	query := ast.NewBody(ast.Equality.Expr(ast.NewTerm(findings), ast.VarTerm(entrypoint)))
	return &Rule{compiler: compiler, findings: findings, query: query}
}

func isEntrypoint(rule *ast.Rule) bool {
	return rule.Head.Ref().String() == entrypoint && rule.Head.RuleKind() == ast.MultiValue
}

func parse(source Module) (*ast.Module, error) {
	options := ast.ParserOptions{Capabilities: capabilities(), RegoVersion: ast.RegoV1}
	module, err := ast.ParseModuleWithOpts(source.Path, source.Text, options)
	if err != nil {
		return nil, firstError(source.Path, err)
	}
	return module, nil
}

// firstError makes one line of OPA's list of errors.
func firstError(path string, err error) error {
	first, ok := errors.AsType[*ast.Error](err)
	if list, isList := errors.AsType[ast.Errors](err); isList && len(list) > 0 {
		first, ok = list[0], true
	}
	if !ok || first.Location == nil {
		return fmt.Errorf("%s:1: %w", path, err)
	}
	message := first.Message
	if name, ok := strings.CutPrefix(message, "undefined function "); ok && ast.BuiltinMap[name] != nil {
		message = name + " is not available: a rule has no network, clock or randomness"
	}
	return errorAt(first.Location, message)
}

func errorAt(location *ast.Location, message string) error {
	return fmt.Errorf("%s:%d: %s", location.File, location.Row, message)
}
