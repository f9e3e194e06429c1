package kubecel

import (
	"strings"
	"time"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/parser"
)

// addFeature makes kubevet's cel-go behave as the release's does, faults included. The probe in
// cmd/catalog-gen has an example of each feature.
func (b *builder) addFeature(name string) bool {
	switch name {
	case "optional-syntax":
		b.features = append(b.features, cel.OptionalTypes(cel.OptionalTypesVersion(0)))
	case "backtick-escapes":
		b.features, b.backticks = append(b.features, cel.EnableIdentifierEscapeSyntax()), true
	case "mixed-number-comparisons":
		b.features = append(b.features, cel.CrossTypeNumericComparisons(true))
	case "homogeneous-literals":
		b.features = append(b.features, cel.HomogeneousAggregateLiterals())
	case "regex-literals":
		b.features = append(b.features, cel.ASTValidators(cel.ValidateRegexLiterals()))
	case "format-checks":
		// The string library does not export its validator, which is the only one in fullEnv.
		b.features = append(b.features, cel.ASTValidators(b.fullEnv.Validators()...))
	case "mixed-format-arguments":
		b.features = append(b.features, cel.ASTValidators(mixedFormatArguments{}))
	case "format-needs-literal":
		b.features = append(b.features, cel.ASTValidators(formatNeedsLiteral{}))
	case "untyped-second-variable":
		b.features = append(b.features, cel.ASTValidators(untypedSecondVariable{}))
	case "lenient-timestamps":
		b.code = append(b.code, lenientTimestamps())
	case "constant-conversions":
		b.planning = append(b.planning, cel.EvalOptions(cel.OptOptimize))
	default:
		return false
	}
	return true
}

// backtickProblem finds a name in backticks, which a cel.Env can no longer be told to refuse.
func backtickProblem(text string) (string, error) {
	if !strings.Contains(text, "`") {
		return "", nil
	}
	strict, err := parser.NewParser(parser.EnableOptionalSyntax(true), parser.EnableIdentEscapeSyntax(false))
	if err != nil {
		return "", err
	}
	_, faults := strict.Parse(common.NewTextSource(text))
	return firstMessage(faults.GetErrors()), nil
}

// lenientTimestamps takes whatever Go's time package does, such as an hour of one digit.
func lenientTimestamps() cel.EnvOption {
	parse := cel.UnaryBinding(func(text ref.Val) ref.Val {
		moment, err := time.Parse(time.RFC3339, string(text.(types.String)))
		if err != nil {
			return types.NewErr("invalid RFC 3339 timestamp %q", text)
		}
		return types.Timestamp{Time: moment}
	})
	return cel.Function(overloads.TypeConvertTimestamp, cel.Overload(overloads.StringToTimestamp, []*cel.Type{cel.StringType}, cel.TimestampType, parse))
}

// mixedFormatArguments lets the list that format() is given hold several types.
type mixedFormatArguments struct{}

func (mixedFormatArguments) Name() string { return "mixed-format-arguments" }

func (mixedFormatArguments) Configure(config cel.MutableValidatorConfig) error {
	return config.Set(cel.HomogeneousAggregateLiteralExemptFunctions, []string{"format"})
}

func (mixedFormatArguments) Validate(*cel.Env, cel.ValidatorConfig, *ast.AST, *cel.Issues) {}

// formatNeedsLiteral refuses format() on anything but a literal, which crashes the release's validator.
type formatNeedsLiteral struct{}

func (formatNeedsLiteral) Name() string { return "format-needs-literal" }

func (formatNeedsLiteral) Validate(_ *cel.Env, _ cel.ValidatorConfig, tree *ast.AST, issues *cel.Issues) {
	for _, call := range ast.MatchDescendants(ast.NavigateAST(tree), ast.FunctionMatcher("format")) {
		if call.AsCall().Target().Kind() != ast.LiteralKind {
			issues.ReportErrorAtID(call.ID(), "format() can be called only on a literal")
		}
	}
}

// untypedSecondVariable refuses any use of the second variable of a loop over a dyn value, to which the
// release's type checker gives no type.
type untypedSecondVariable struct{}

func (untypedSecondVariable) Name() string { return "untyped-second-variable" }

func (untypedSecondVariable) Validate(_ *cel.Env, _ cel.ValidatorConfig, tree *ast.AST, issues *cel.Issues) {
	for _, use := range ast.MatchDescendants(ast.NavigateAST(tree), ast.KindMatcher(ast.IdentKind)) {
		loop, ok := declaringLoop(use)
		if ok && loop.IterVar2() == use.AsIdent() && tree.GetType(loop.IterRange().ID()).Kind() == types.DynKind {
			issues.ReportErrorAtID(use.ID(), "%s has no type in a loop over a dyn value", use.AsIdent())
		}
	}
}

func declaringLoop(variable ast.NavigableExpr) (ast.ComprehensionExpr, bool) {
	for inner, name := variable, variable.AsIdent(); ; {
		outer, ok := inner.Parent()
		if !ok {
			return nil, false
		}
		if outer.Kind() == ast.ComprehensionKind {
			if loop := outer.AsComprehension(); loop.IterRange().ID() != inner.ID() && (loop.IterVar() == name || loop.IterVar2() == name) {
				return loop, true
			}
		}
		inner = outer
	}
}
