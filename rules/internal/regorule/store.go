package regorule

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"

	"github.com/kubevet/kubevet/rules/internal/metadata"
)

const inputKey = "input"

var errNotFound = &storage.Error{Code: storage.NotFoundErr}

// readInputFromStore is a compiler stage that rewrites input.x to data.input.x. The cache needs to know
// which paths a rule reads, and OPA reveals that only for data, by asking the store for each path.
func readInputFromStore(compiler *ast.Compiler) (firstErr *ast.Error) {
	stored := ast.DefaultRootRef.Append(ast.StringTerm(inputKey))
	for _, file := range slices.Sorted(maps.Keys(compiler.Modules)) {
		ast.WalkTerms(compiler.Modules[file], func(term *ast.Term) bool {
			if ref, ok := term.Value.(ast.Ref); ok && ref.HasPrefix(ast.InputRootRef) {
				firstErr = cmp.Or(firstErr, checkKey(ref))
				term.Value = stored.Concat(ref[1:])
			}
			return false
		})
	}
	return firstErr
}

func checkKey(input ast.Ref) *ast.Error {
	if len(input) < 2 {
		return nil
	}
	if key, ok := input[1].Value.(ast.String); ok {
		if err := metadata.CheckInputKey(string(key)); err != nil {
			return ast.NewError(ast.CompileErr, input[0].Location, "%s", err)
		}
	}
	return nil
}

// inputStore is a read-only store that serves one evaluation its input, and notes the paths that it reads.
type inputStore struct {
	storage.WritesNotSupported
	storage.PolicyNotSupported
	storage.TriggersNotSupported
	input map[string]any
	read  []storage.Path
}

func (s *inputStore) Read(_ context.Context, _ storage.Transaction, path storage.Path) (any, error) {
	if len(path) == 0 || path[0] != inputKey {
		return nil, errNotFound
	}
	s.read = append(s.read, path[1:])
	if value, ok := lookup(s.input, path[1:]); ok {
		return value, nil
	}
	return nil, errNotFound
}

// transaction holds nothing, since the input never changes.
type transaction struct{}

func (transaction) ID() uint64 { return 0 }

func (*inputStore) NewTransaction(context.Context, ...storage.TransactionParams) (storage.Transaction, error) {
	return transaction{}, nil
}

func (*inputStore) Commit(context.Context, storage.Transaction) error { return nil }

func (*inputStore) Abort(context.Context, storage.Transaction) {}

func (*inputStore) Truncate(context.Context, storage.Transaction, storage.TransactionParams, storage.Iterator) error {
	return &storage.Error{Code: storage.WritesNotSupportedErr}
}

func lookup(value any, path storage.Path) (any, bool) {
	for _, key := range path {
		found := false
		switch parent := value.(type) {
		case map[string]any:
			value, found = parent[key]
		case []any:
			index, err := strconv.Atoi(key)
			if found = err == nil && index >= 0 && index < len(parent); found {
				value = parent[index]
			}
		}
		if !found {
			return nil, false
		}
	}
	return value, true
}
