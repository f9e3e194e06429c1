package pipeline

import (
	"slices"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
)

// substitutes returns a test of whether any file of the tree replaces a bare
// name. The tree is searched on the first call, which most runs never make.
func (r *run) substitutes() func(name string) bool {
	all := sync.OnceValue(func() map[string]bool {
		substituted := map[string]bool{}
		for _, names := range parallel.Map(r.options.Tree.Paths(), r.substitutedIn) {
			for _, name := range names {
				substituted[name] = true
			}
		}
		return substituted
	})
	return func(name string) bool { return all()[name] }
}

func (r *run) substitutedIn(path string) (names []string) {
	// A file that cannot be read is reported when it is scanned for components.
	_, _ = r.options.Tree.Sniff(path, func(_ string, content []byte) bool {
		names = slices.AppendSeq(names, placeholder.Substituted(string(content)))
		return r.ctx.Err() != nil
	})
	return names
}
