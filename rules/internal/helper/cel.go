package helper

import "github.com/kubevet/kubevet/rules/internal/kubecel"

var (
	_ = ternary("cel_problem", kubecel.Problem)
	_ = unary("cel_uses", celUses)
)

func celUses(expression string) ([]any, bool) {
	names, ok := kubecel.Uses(expression)
	items := make([]any, len(names))
	for i, name := range names {
		items[i] = name
	}
	return items, ok
}
