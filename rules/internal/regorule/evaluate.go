package regorule

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// Evaluate gives the rule's findings as plain values, in OPA's order for a set. They must not be changed.
func (r *Rule) Evaluate(ctx context.Context, input map[string]any) ([]any, error) {
	if findings, ok := r.memo.find(input); ok {
		return findings, nil
	}
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()

	store := &inputStore{input: input}
	var refusals []topdown.Error
	// To choose among definitions, an index would read whole objects, and so spoil the memo.
	query := topdown.NewQuery(r.query).WithCompiler(r.compiler).WithStore(store).
		WithIndexing(false).WithBuiltins(helpers()).WithCancel(cancel).WithMetrics(metrics.NoOp()).
		WithBuiltinErrorList(&refusals)
	var findings []any
	err := query.Iter(ctx, func(result topdown.QueryResult) error {
		findings, _ = plain(result[entrypoint].Value).([]any)
		findings = slices.DeleteFunc(findings, hasUndefinedMessage)
		return nil
	})
	if failure, ok := errors.AsType[*topdown.Error](err); ok && failure.Location != nil {
		return nil, at(failure.Location, failure.Message)
	}
	if i := slices.IndexFunc(refusals, isBadPattern); i >= 0 {
		return nil, at(refusals[i].Location, refusals[i].Message)
	}
	if err == nil {
		r.memo.add(input, store.read, findings)
	}
	return findings, err
}

// isBadPattern picks out the one failure of a builtin that is the rule's own mistake. The others come of
// values that are unknown or of the wrong type, and Rego makes them undefined.
func isBadPattern(refusal topdown.Error) bool {
	return refusal.Location != nil && strings.HasPrefix(refusal.Message, "regex.") && strings.Contains(refusal.Message, "error parsing regexp")
}

// hasUndefinedMessage finds what a $"..." string makes of an undefined value. Everywhere else in Rego,
// and in CEL, such a value means that there is no finding.
func hasUndefinedMessage(finding any) bool {
	fields, _ := finding.(map[string]any)
	message, _ := fields["message"].(string)
	return strings.Contains(message, "<undefined>")
}
