package pipeline

import (
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
)

const (
	// maxFileSettings is how many values the components that one file starts may have in all.
	maxFileSettings = 50_000
	// componentSize is what a component counts as, before its own values.
	componentSize = 10
	// planComponents is how many components a plan usually has.
	planComponents = 7
)

// sizeLimit counts the values of each file's components. Once a file is past the limit, it reports that and leaves the rest out.
type sizeLimit struct {
	wants func(path string) bool
	total *partial
	spent map[string]int
}

func (l sizeLimit) exceeds(from *model.File, size int) bool {
	before := l.spent[from.Path]
	l.spent[from.Path] += size
	if before+size <= maxFileSettings {
		return false
	}
	if before <= maxFileSettings && l.wants(from.Path) {
		l.total.report(judge.Unchecked(judge.WholeFile(from.Path), fmt.Sprintf("its components have more than %d values, and only the first were read", maxFileSettings)))
	}
	return true
}

func (l sizeLimit) launches(all []*model.Launch) []*model.Launch {
	return slices.DeleteFunc(slices.Clone(all), func(launch *model.Launch) bool {
		return l.exceeds(launch.From, componentSize+effective.Size(launch.Args, launch.Config))
	})
}

func (l sizeLimit) plans(all []*model.Plan) []*model.Plan {
	return slices.DeleteFunc(slices.Clone(all), func(plan *model.Plan) bool {
		return l.exceeds(plan.From, componentSize*(planComponents+len(plan.Documents))+effective.Size(nil, plan.Documents))
	})
}
