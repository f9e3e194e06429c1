package celrule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types/ref"
	"go.yaml.in/yaml/v4"
	exprpb "google.golang.org/genproto/googleapis/api/expr/v1alpha1"

	"github.com/kubevet/kubevet/rules/internal/metadata"
)

// interruptEvery is how many steps of a comprehension pass between checks for cancellation.
const interruptEvery = 100

// errUndefined is the result of an expression that reads something missing from the input.
var errUndefined = errors.New("undefined")

type compiler struct {
	path  string
	names []cel.EnvOption // the lets so far
	// trees holds the rule's expressions, in order. A rule that is decoded takes them from here.
	trees   []*exprpb.Expr
	decoded bool
}

func (c *compiler) errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", c.path, node.Line, fmt.Sprintf(format, args...))
}

// lets compiles named expressions. Each may read those above it.
func (c *compiler) lets(mapping *yaml.Node) (map[string]*expression, error) {
	if mapping == nil {
		return nil, nil
	}
	if mapping.Kind != yaml.MappingNode {
		return nil, c.errorAt(mapping, "let maps names to expressions")
	}
	lets := map[string]*expression{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		name := pair[0].Value
		if lets[name] != nil || name == "input" || strings.Contains(name, ".") {
			return nil, c.errorAt(pair[0], "a let needs a new, plain name, which %s is not", name)
		}
		let, err := c.expression(pair[1], pair[1].Value, cel.DynType)
		if err != nil {
			return nil, err
		}
		lets[name] = let
		c.names = append(c.names, cel.Variable(name, cel.DynType))
	}
	return lets, nil
}

type expression struct {
	path    string
	node    *yaml.Node
	program func() (cel.Program, error)
}

// expression compiles text, which is the value of node or a part of it.
func (c *compiler) expression(node *yaml.Node, text string, want *cel.Type) (*expression, error) {
	if node.Kind != yaml.ScalarNode {
		return nil, c.errorAt(node, "expected a CEL expression; put it in quotes, or after >-")
	}
	e := &expression{path: c.path, node: node}
	env, err := environment()
	if err != nil {
		return nil, err
	}
	tree, err := c.tree(env, e, text, want)
	e.program = sync.OnceValues(func() (cel.Program, error) {
		parsed := cel.ParsedExprToAst(&exprpb.ParsedExpr{Expr: tree})
		return env.Program(parsed, cel.InterruptCheckFrequency(interruptEvery))
	})
	return e, err
}

// tree parses and checks an expression, or takes the next one that was decoded.
func (c *compiler) tree(env *cel.Env, e *expression, text string, want *cel.Type) (*exprpb.Expr, error) {
	if c.decoded {
		next := c.trees[0]
		c.trees = c.trees[1:]
		return next, nil
	}
	parsed, issues := env.Parse(text)
	if issues.Err() != nil {
		return nil, e.firstIssue(issues)
	}
	// Checking changes the tree.
	tree, err := ast.ExprToProto(parsed.NativeRep().Expr())
	if err != nil {
		return nil, err
	}
	c.trees = append(c.trees, tree)
	return tree, e.check(env, parsed, c.names, want)
}

func (e *expression) check(env *cel.Env, parsed *cel.Ast, names []cel.EnvOption, want *cel.Type) error {
	env, err := env.Extend(names...)
	if err != nil {
		return fmt.Errorf("%s: %w", e.place(0), err)
	}
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return e.firstIssue(issues)
	}
	if got := checked.OutputType(); got != cel.DynType && !want.IsAssignableType(got) {
		return fmt.Errorf("%s: the expression gives %s, not %s", e.place(0), got, want)
	}
	for _, read := range ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), ast.KindMatcher(ast.SelectKind)) {
		if read.AsSelect().Operand().AsIdent() != "input" {
			continue
		}
		if err := metadata.CheckInputKey(read.AsSelect().FieldName()); err != nil {
			return fmt.Errorf("%s: %w", e.place(checked.NativeRep().SourceInfo().GetStartLocation(read.ID()).Line()-1), err)
		}
	}
	return nil
}

func (e *expression) firstIssue(issues *cel.Issues) error {
	first := issues.Errors()[0]
	return fmt.Errorf("%s: %s", e.place(first.Location.Line()-1), strings.TrimSuffix(first.Message, " (in container '')"))
}

// place gives the file and line of a line of the expression, counted from 0. Only a literal block
// keeps its lines; for the other styles it is where the expression starts.
func (e *expression) place(line int) string {
	switch {
	case e.node.Style&yaml.LiteralStyle != 0:
		line = max(line, 0) + 1
	case e.node.Style&yaml.FoldedStyle != 0:
		line = 1
	default:
		line = 0
	}
	return fmt.Sprintf("%s:%d", e.path, e.node.Line+line)
}

func (e *expression) evaluate(s *scope) (ref.Val, error) {
	program, err := e.program()
	if err != nil {
		return nil, err
	}
	value, _, err := program.ContextEval(s.ctx, s)
	switch {
	case err == nil:
		return value, nil
	case isUndefined(err):
		return nil, errUndefined
	}
	return nil, fmt.Errorf("%s: %w", e.place(0), err)
}

// isUndefined matches the error's text, since cel-go does not export the type of a failed lookup.
func isUndefined(err error) bool {
	return errors.Is(err, errUndefined) ||
		strings.HasPrefix(err.Error(), "no such key") || strings.HasPrefix(err.Error(), "index out of bounds")
}
