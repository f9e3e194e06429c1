package regorule

import (
	"context"
	"strconv"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
)

const inputKey = "input"

var errNotFound = &storage.Error{Code: storage.NotFoundErr}

// readInputFromStore is a stage of the compiler that turns input.x into data.input.x. OPA asks a store
// for each path that a rule reads, which it does not tell of its input.
func readInputFromStore(compiler *ast.Compiler) *ast.Error {
	stored := ast.DefaultRootRef.Append(ast.StringTerm(inputKey))
	for _, module := range compiler.Modules {
		ast.WalkTerms(module, func(term *ast.Term) bool {
			if ref, ok := term.Value.(ast.Ref); ok && ref.HasPrefix(ast.InputRootRef) {
				term.Value = stored.Concat(ref[1:])
			}
			return false
		})
	}
	return nil
}

// inputStore serves one evaluation its input, and notes what it reads.
type inputStore struct {
	// An evaluation calls no method but Read.
	storage.Store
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
