// Package kubecel compiles the CEL expressions in the API server's own configuration files, as the
// API server of a given minor does. What each minor declares comes from tables that are measured on
// Kubernetes' own libraries.
package kubecel

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
)

// maxOperations bounds the time of cel-go's type checker, which grows with their square and cannot be interrupted.
const maxOperations = 5000

// Expression is a piece of CEL, with the variable and the type of result that its field in the file requires.
type Expression struct {
	Text string
	// Variable is the one in scope: request, claims or user.
	Variable string
	// Result is "bool" or, for anything, "any".
	Result string
}

// Verdict is what the API server of one minor makes of an expression.
type Verdict struct {
	// Problem says why it refuses the expression even with all feature gates on, or is empty.
	Problem string
	// Since is the first later minor that accepts a refused expression, or 0.
	Since int
	// Gates must be on for it to accept the expression.
	Gates []string
}

// Valid reports whether Variable and Result are among the values listed above.
func (x Expression) Valid() bool {
	return strings.Contains(environmentTable, "\nvariable "+x.Variable+"\t") && (x.Result == "bool" || x.Result == "any")
}

// Check judges a valid expression. A minor outside the tables counts as the nearest one in them.
// An error means that the expression could not be checked.
func (x Expression) Check(minor int) (Verdict, error) {
	oldest, newest := measuredMinors()
	minor = min(max(minor, oldest), newest)
	var v Verdict
	var err error
	if v.Problem, err = x.problem(minor, ""); err != nil {
		return v, err
	}
	if v.Problem == "" {
		v.Gates, err = x.neededGates(minor)
	} else {
		v.Since, err = x.firstAccepting(minor+1, newest)
	}
	return v, err
}

// Problem says why the newest minor refuses a valid expression, or gives "" if any minor accepts it.
func (x Expression) Problem() (string, error) {
	oldest, newest := measuredMinors()
	problem, err := x.problem(newest, "")
	if problem == "" || err != nil {
		return "", err
	}
	if accepting, err := x.firstAccepting(oldest, newest-1); accepting != 0 || err != nil {
		return "", err
	}
	return problem, nil
}

func (x Expression) firstAccepting(from, to int) (int, error) {
	for minor := from; minor <= to; minor++ {
		if problem, err := x.problem(minor, ""); problem == "" || err != nil {
			return minor, err
		}
	}
	return 0, nil
}

func (x Expression) neededGates(minor int) ([]string, error) {
	var needed []string
	for _, gate := range slices.Compact(slices.Sorted(maps.Values(valuesAt(gatesTable, minor)))) {
		problem, err := x.problem(minor, gate)
		if err != nil {
			return nil, err
		}
		if problem != "" {
			needed = append(needed, gate)
		}
	}
	return needed, nil
}

// problem takes the API server's steps: parse, check, look at the result's type, and plan the program.
func (x Expression) problem(minor int, disabledGate string) (problem string, err error) {
	env, err := scope{minor, x.Variable, disabledGate}.environment()
	if err != nil {
		return "", err
	}
	parsed, issues := env.checker.Parse(x.Text)
	if len(issues.Errors()) > 0 {
		return firstMessage(issues.Errors()), nil
	}
	if !env.backticks {
		if problem, err := backtickProblem(x.Text); problem != "" || err != nil {
			return problem, err
		}
	}
	if n := operations(parsed); n > maxOperations {
		return "", fmt.Errorf("a CEL expression has %d operations, and kubevet checks at most %d; split it", n, maxOperations)
	}
	// Some expressions make cel-go panic, such as a map with bytes for a key. That stops the API server too.
	defer func() {
		if cause := recover(); cause != nil {
			problem = fmt.Sprint("it crashes the compiler: ", cause)
		}
	}()
	checked, issues := env.checker.Check(parsed)
	if len(issues.Errors()) > 0 {
		return firstMessage(issues.Errors()), nil
	}
	switch got := checked.OutputType(); {
	case x.Result != "bool" || got.IsExactType(cel.BoolType):
	case got.Kind() == types.DynKind || got.Kind() == types.AnyKind:
		return "it must give bool, and has no fixed type", nil
	default:
		return fmt.Sprintf("it gives %s, not bool", got), nil
	}
	if _, refusal := env.planner.Program(checked, env.planning...); refusal != nil {
		problem = refusal.Error()
	}
	return problem, nil
}

// operations counts the calls, operators, lists and maps of an expression, with its macros expanded.
func operations(parsed *cel.Ast) int {
	n := 0
	ast.PreOrderVisit(parsed.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.CallKind || e.Kind() == ast.ListKind || e.Kind() == ast.MapKind {
			n++
		}
	}))
	return n
}

func firstMessage(faults []*cel.Error) string {
	if len(faults) == 0 {
		return ""
	}
	return strings.TrimSuffix(faults[0].Message, " (in container '')")
}
