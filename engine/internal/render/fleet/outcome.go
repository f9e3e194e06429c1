package fleet

import (
	"strconv"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Outcome is a result under some guesses about what the tree does not tell.
type Outcome[T any] struct {
	Value T
	// Condition is empty for the first outcome, which holds if that of no other does.
	Condition model.Condition
}

// Outcomes evaluates code that assigns hosts, such as a top file, once for each way that it may go with the
// repository's values. It returns none if the code cannot be evaluated.
func Outcomes[T any](language *eval.Language, at source.Span, compute func(*eval.Run) T) (outcomes []Outcome[T]) {
	// Each run's only output is the name of its result.
	results := map[string]T{}
	rendering := eval.Explore(0, []eval.Job{{Span: at, Language: language, Do: func(r *eval.Run) {
		name := strconv.Itoa(len(results))
		results[name] = compute(r)
		r.Emit(template.Output{Text: source.Plain(name)})
	}}})
	if len(rendering.Unchecked) > 0 || len(rendering.Baseline) == 0 {
		return nil
	}
	outcomes = append(outcomes, Outcome[T]{Value: results[rendering.Baseline[0].Text.String()]})
	for _, variant := range rendering.Variants {
		if variant.Undecided && len(variant.Outputs) > 0 {
			outcomes = append(outcomes, Outcome[T]{results[variant.Outputs[0].Text.String()], variant.Condition})
		}
	}
	return outcomes
}
