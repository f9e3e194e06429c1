package regorule

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// Input is a rule's input, converted as far as rules have read it.
type Input struct {
	values map[string]any
	// idle is lent to one evaluation at a time, as a lazy object writes to itself when it is read.
	idle atomic.Pointer[ast.Term]
}

// NewInput wraps plain values.
func NewInput(values map[string]any) *Input { return &Input{values: values} }

func (in *Input) borrow() *ast.Term {
	if term := in.idle.Swap(nil); term != nil {
		return term
	}
	return ast.NewTerm(ast.LazyObject(in.values))
}

// emptyStore is the base document: OPA wants one, though rules have no data but their input.
var emptyStore = sync.OnceValues(func() (storage.Store, storage.Transaction) {
	store := inmem.New()
	return store, storage.NewTransactionOrDie(context.Background(), store)
})

// Evaluate gives the rule's findings as plain values, in OPA's order for a set.
func (r *Rule) Evaluate(ctx context.Context, in *Input) ([]any, error) {
	input := in.borrow()
	defer in.idle.Store(input)
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()

	store, transaction := emptyStore()
	query := topdown.NewQuery(r.query).WithCompiler(r.compiler).WithStore(store).WithTransaction(transaction).
		WithInput(input).WithBuiltins(helpers()).WithCancel(cancel).WithMetrics(metrics.NoOp())
	var findings []any
	err := query.Iter(ctx, func(result topdown.QueryResult) error {
		findings, _ = plain(result[entrypoint].Value).([]any)
		return nil
	})
	if failure, ok := errors.AsType[*topdown.Error](err); ok && failure.Location != nil {
		return nil, at(failure.Location, failure.Message)
	}
	return findings, err
}
