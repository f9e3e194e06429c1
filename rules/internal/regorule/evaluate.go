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
	if findings, ok := r.cache.find(input); ok {
		return findings, nil
	}
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()

	store := &inputStore{input: input}
	var builtinErrors []topdown.Error
	// Indexing is off: OPA's rule index reads whole objects, and the cache's key would then include them.
	query := topdown.NewQuery(r.query).WithCompiler(r.compiler).WithStore(store).
		WithIndexing(false).WithBuiltins(helpers()).WithCancel(cancel).WithMetrics(metrics.NoOp()).
		WithBuiltinErrorList(&builtinErrors)
	var findings []any
	err := query.Iter(ctx, func(result topdown.QueryResult) error {
		findings, _ = toPlain(result[entrypoint].Value).([]any)
		findings = slices.DeleteFunc(findings, hasUndefinedMessage)
		return nil
	})
	if failure, ok := errors.AsType[*topdown.Error](err); ok && failure.Location != nil {
		return nil, errorAt(failure.Location, failure.Message)
	}
	if i := slices.IndexFunc(builtinErrors, isBadPattern); i >= 0 {
		return nil, errorAt(builtinErrors[i].Location, builtinErrors[i].Message)
	}
	if err == nil {
		r.cache.add(input, store.read, findings)
	}
	return findings, err
}

// isBadPattern picks out the one failure of a builtin that is the rule's own mistake. The others come of
// values that are unknown or of the wrong type, and Rego makes them undefined.
func isBadPattern(failure topdown.Error) bool {
	return failure.Location != nil && strings.HasPrefix(failure.Message, "regex.") && strings.Contains(failure.Message, "error parsing regexp")
}

// hasUndefinedMessage reports whether a $"..." message used an undefined value, which OPA prints as
// <undefined>. Such a finding is dropped, as it is for an undefined value anywhere else in Rego or CEL.
func hasUndefinedMessage(finding any) bool {
	fields, _ := finding.(map[string]any)
	message, _ := fields["message"].(string)
	return strings.Contains(message, "<undefined>")
}
