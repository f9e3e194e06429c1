package helper

import "github.com/kubevet/kubevet/rules/internal/kubecel"

var (
	_ = ternary("cel_problem", celProblem)
	_ = declare("cel_verdict", 4, celVerdict)
	_ = unary("cel_uses", celUses)
)

func celProblem(text, variable, result string) (any, bool) {
	x := kubecel.Expression{Text: text, Variable: variable, Result: result}
	if !x.Valid() {
		return nil, false
	}
	problem, err := x.Problem()
	if err != nil {
		return err, true
	}
	return problem, true
}

func celVerdict(args []any) (any, bool) {
	text, isText := convert[string](args[0])
	variable, _ := convert[string](args[1])
	result, _ := convert[string](args[2])
	minor, isMinor := convert[int64](args[3])
	x := kubecel.Expression{Text: text, Variable: variable, Result: result}
	if !isText || !isMinor || !x.Valid() {
		return nil, false
	}
	verdict, err := x.Check(int(minor))
	if err != nil {
		return err, true
	}
	return map[string]any{"problem": verdict.Problem, "since": int64(verdict.Since), "gates": list(verdict.Gates)}, true
}

func celUses(expression string) ([]any, bool) {
	names, ok := kubecel.Uses(expression)
	return list(names), ok
}

func list(texts []string) []any {
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}
