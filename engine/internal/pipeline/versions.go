package pipeline

import (
	"slices"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// statedVersions returns a search of some files for the versions that they state, which is made once if at all.
func (r *run) statedVersions(paths []string) func() []model.VersionStatement {
	return sync.OnceValue(func() []model.VersionStatement {
		return slices.Concat(parallel.Map(paths, func(path string) []model.VersionStatement {
			// A file that cannot be read is reported elsewhere, and one behind a link is found at its own path.
			if file, err := r.options.Tree.Read(path); err == nil && file.Path == path {
				return all.FrontEnds().Versions(file)
			}
			return nil
		})...)
	})
}
