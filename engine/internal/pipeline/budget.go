package pipeline

import (
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
)

const (
	// maxFileSettings is how many values the components that one file starts may have in all.
	maxFileSettings = 50_000
	// componentSize is what a component counts as, before its own values.
	componentSize = 10
	// clusterComponents is how many components a kubeadm configuration usually has.
	clusterComponents = 7
)

// budget leaves out the components of a file from the one that passes its limit on, and says so.
type budget struct {
	scene
	total *tally
	spent map[string]int
}

func (b budget) exceeds(from *model.File, size int) bool {
	before := b.spent[from.Path]
	b.spent[from.Path] += size
	if before+size <= maxFileSettings {
		return false
	}
	if before <= maxFileSettings && b.wants(from) {
		b.total.unchecked(wholeFile(from.Path), fmt.Sprintf("its components have more than %d values, and only the first were read", maxFileSettings))
	}
	return true
}

func (b budget) launches(all []*model.Launch) []*model.Launch {
	return slices.DeleteFunc(slices.Clone(all), func(launch *model.Launch) bool {
		return b.exceeds(launch.From, componentSize+effective.Size(launch.Args, launch.Config))
	})
}

func (b budget) clusters(all []*model.Plan) []*model.Plan {
	return slices.DeleteFunc(slices.Clone(all), func(cluster *model.Plan) bool {
		return b.exceeds(cluster.From, componentSize*(clusterComponents+len(cluster.Documents))+effective.Size(nil, cluster.Documents))
	})
}
