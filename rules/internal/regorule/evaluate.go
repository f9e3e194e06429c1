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
	// To choose among definitions, an index would read whole objects, and so spoil the memo.
	query := topdown.NewQuery(r.query).WithCompiler(r.compiler).WithStore(store).
		WithIndexing(false).WithBuiltins(helpers()).WithCancel(cancel).WithMetrics(metrics.NoOp())
	var findings []any
	err := query.Iter(ctx, func(result topdown.QueryResult) error {
		findings, _ = plain(result[entrypoint].Value).([]any)
		findings = slices.DeleteFunc(findings, hasUndefinedMessage)
		return nil
	})
	if failure, ok := errors.AsType[*topdown.Error](err); ok && failure.Location != nil {
		return nil, at(failure.Location, failure.Message)
	}
	if err == nil {
		r.memo.add(input, store.read, findings)
	}
	return findings, err
}

// hasUndefinedMessage finds what a $"..." string makes of an undefined value. Everywhere else in Rego,
// and in CEL, such a value means that there is no finding.
func hasUndefinedMessage(finding any) bool {
	fields, _ := finding.(map[string]any)
	message, _ := fields["message"].(string)
	return strings.Contains(message, "<undefined>")
}
