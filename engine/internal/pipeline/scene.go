package pipeline

import (
	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// scene is a set of files that exist together: the plain files of the tree, or
// one variant of what a project's templates produce.
type scene struct {
	*run
	set   model.Set
	index *locate.Index
	// project is nil for the plain files.
	project *Project
	// claimed holds the files that components outside the scene read.
	claimed claims
	// version is the target of every component, unless it is unknown.
	version Version
	// pinned says that the version stays unknown, whatever the files state.
	pinned bool
	// wanted picks the files whose components are checked. Nil picks the selected ones.
	wanted func(*model.File) bool
	// fresh reports whether a component is worth evaluating. Nil says that each is.
	fresh func(*effective.Component) bool
	// shown says that the scene reports its progress.
	shown bool
}

// claims is the set of files that some component names.
type claims map[*model.File]bool

func (c claims) add(files ...*model.File) {
	for _, file := range files {
		c[file] = true
	}
}

func (s scene) wants(file *model.File) bool {
	if s.wanted != nil {
		return s.wanted(file)
	}
	return s.selected(file.Path)
}

// check joins and checks the launches, and then the documents that none of them read.
func (s scene) check() tally {
	var total tally
	s.set = s.plan(&total)
	limit := budget{scene: s, total: &total, spent: map[string]int{}}
	groups := groupLaunches(limit.launches(s.set.Launches), limit.clusters(s.set.Plans))
	total.add(s.checkGroups(groups))

	total.add(s.checkGroups(groupLone(limit.launches(s.loneLaunches(total.named)), groups)))
	s.reportFiles(&total)
	return total
}

func (s scene) plan(total *tally) (planned model.Set) {
	planned = s.set
	if len(s.set.Files) > 0 {
		defer total.guard(wholeFile(s.set.Files[0].Path))
	}
	return all.FrontEnds().Plan(frontend.Site{Set: s.set, Index: s.index, Claimed: func(file *model.File) bool { return s.claimed[file] }})
}

func (s scene) checkGroups(groups []*group) tally {
	progress := counter{stage: "checking machines", total: len(groups)}
	if s.shown {
		progress.report = s.Progress
	}
	var total tally
	for _, part := range parallel.Map(groups, func(g *group) tally {
		defer progress.step()
		return s.checkGroup(g)
	}) {
		total.add(part)
	}
	return total
}

// loneLaunches returns a launch for each document that is a component's, and that no launch or cluster has read.
func (s scene) loneLaunches(named []*model.File) []*model.Launch {
	claimed := claims{}
	claimed.add(named...)
	inCluster := map[*yaml.Node]bool{}
	for _, cluster := range s.set.Plans {
		for _, document := range cluster.Documents {
			inCluster[document.Node] = true
		}
	}
	var launches []*model.Launch
	for _, file := range s.set.Files {
		if !file.Ours || claimed[file] || s.claimed[file] || !s.wants(file) {
			continue
		}
		for _, document := range file.Documents {
			if launch := effective.Lone(document); launch != nil && !inCluster[document.Node] {
				launches = append(launches, launch)
			}
		}
	}
	return launches
}
