package pipeline

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/render/kustomize"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// fileSet is files that exist together: the plain files of the tree, an overlay as it is built, or one variant of what a project's templates give.
type fileSet struct {
	contents model.Set
	index    *locate.Index
	// project is nil for the plain files.
	project *judge.Project
	// overlay is the build of kustomize that gives the files, or nil.
	overlay *kustomize.Build
	// failure holds the finding for a panic while that was read.
	failure partial
	// node is where all its components run, if a project of templates says so.
	node *model.Node
	// readElsewhere holds the files that components outside the set have read.
	readElsewhere map[*model.File]bool
	// version is that of every component, unless it is unknown.
	version model.Version
	// filesFirst is that of [template.Cluster].
	filesFirst bool
	// usesTarget says that the templates were given the version that is checked, so what their files state is no evidence.
	usesTarget bool
	// wants picks the files whose components are judged.
	wants func(path string) bool
	// isNew, if set, is shown each of those components, and reports whether it still has to be judged.
	isNew func(*effective.Component) bool
	// groups are those of its launches and plans, once it is arranged.
	groups []*group
	// census says which other groups are in their clusters.
	census *census
	// progress may be nil.
	progress func(stage string, done, total int)
}

// checkFileSet checks a set by itself. Its components also see some groups from outside it.
func (r *run) checkFileSet(files *fileSet, outside []*group) partial {
	check := r.arrange(files)
	return check(newCensus(slices.Concat(files.groups, outside)))
}

// arrange gives a set its groups. The function that it returns joins and judges them, and then the documents that none of them has read.
func (r *run) arrange(files *fileSet) func(*census) partial {
	var total partial
	files.plan(&total)
	files.place()
	limit := sizeLimit{wants: files.wants, total: &total, spent: map[string]int{}}
	launches := slices.DeleteFunc(limit.launches(files.contents.Launches), func(launch *model.Launch) bool { return !effective.Starts(launch) })
	sites := files.bySite(numbering{}.members(launches, files))
	files.groups = slices.Concat(sites, files.byPlan(limit.plans(files.contents.Plans)))

	return func(clusters *census) partial {
		files.census = clusters
		total.add(r.checkGroups(files, files.groups, func(g *group, launch *model.Launch) bool { return g.plan != nil || !isNeighbour(launch) }))
		if unread := limit.launches(files.loneLaunches(setOf(total.named))); len(unread) > 0 {
			lone := files.bySite(numberingAfter(sites).members(unread, files))
			addPeers(lone, sites)
			files.census = clusters.with(lone)
			total.add(r.checkGroups(files, lone, func(*group, *model.Launch) bool { return true }))
		}
		// Neighbours name none of those documents, and so can wait to see them.
		waiting := slices.DeleteFunc(slices.Clone(sites), func(g *group) bool { return !g.has(isNeighbour) })
		total.add(r.checkGroups(files, waiting, func(_ *group, launch *model.Launch) bool { return isNeighbour(launch) }))
		files.reportUnread(&total)
		return total
	}
}

func (r *run) checkGroups(files *fileSet, groups []*group, picks func(*group, *model.Launch) bool) partial {
	if len(groups) == 0 {
		return partial{}
	}
	progress := counter{report: files.progress, stage: "checking machines", total: len(groups)}
	var total partial
	for _, part := range parallel.Map(groups, func(g *group) partial {
		defer progress.step()
		return r.checkGroup(files, g, picks)
	}) {
		total.add(part)
	}
	return total
}

// loneLaunches returns a launch for each document that is a component's, and that no launch names and no plan has read.
func (s *fileSet) loneLaunches(named map[*model.File]bool) []*model.Launch {
	inPlan := map[*yaml.Node]bool{}
	for _, plan := range s.contents.Plans {
		for _, document := range plan.Documents {
			inPlan[document.Node] = true
		}
	}
	var launches []*model.Launch
	for _, file := range s.contents.Files {
		if !file.Ours || named[file] || s.readElsewhere[file] || !s.wants(file.Path) {
			continue
		}
		for _, document := range file.Documents {
			if launch := effective.Lone(document); launch != nil && !inPlan[document.Node] {
				launches = append(launches, launch)
			}
		}
	}
	return launches
}
