package pipeline

import (
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
)

// group is launches that are each other's peers: those of one site, or those of one plan.
type group struct {
	site    site
	members []member
	// peersOnly counts the first members, which another group judges.
	peersOnly int

	// index and origin are those of its file set.
	index  *locate.Index
	origin origin

	plan *model.Plan
	// earlierPlans are those that the same file has for the same node.
	earlierPlans []*model.Plan
}

// origin is equal for the file sets of one node of a project, whichever branches they take, and for the plain files.
type origin struct {
	project *judge.Project
	node    *model.Node
}

// site is a machine or, for files without an install path, a folder.
type site struct{ machine, folder string }

func siteOf(file *model.File) site {
	if file.Install != "" {
		return site{machine: file.Machine}
	}
	return site{folder: path.Dir(file.Path)}
}

func (s *fileSet) newGroup() *group {
	return &group{index: s.index, origin: origin{s.project, s.node}}
}

func (s *fileSet) bySite(members []member) []*group {
	var groups []*group
	index := map[site]*group{}
	for _, m := range members {
		at := siteOf(m.launch.From)
		if index[at] == nil {
			index[at] = s.newGroup()
			index[at].site = at
			groups = append(groups, index[at])
		}
		index[at].members = append(index[at].members, m)
	}
	return groups
}

func (s *fileSet) byPlan(plans []*model.Plan) []*group {
	groups := make([]*group, len(plans))
	earlier := map[model.LaunchID][]*model.Plan{}
	for i, plan := range plans {
		key := model.LaunchID{Node: plan.Node.ID(), Path: plan.From.Path, Install: plan.From.Install}
		groups[i] = s.newGroup()
		groups[i].plan, groups[i].earlierPlans = plan, earlier[key]
		earlier[key] = append(earlier[key], plan)
	}
	return groups
}

// addPeers gives groups the members of those that were already checked at their sites.
func addPeers(groups, checked []*group) {
	if len(groups) == 0 {
		return
	}
	others := map[site][]member{}
	for _, g := range checked {
		others[g.site] = g.members
	}
	for _, g := range groups {
		g.members, g.peersOnly = slices.Concat(others[g.site], g.members), len(others[g.site])
	}
}

// has reports whether a launch that no plan gives passes a test.
func (g *group) has(test func(*model.Launch) bool) bool {
	return slices.ContainsFunc(g.members[g.peersOnly:], func(m member) bool { return test(m.launch) })
}

// runsKubernetes reports whether the group has a component of Kubernetes itself.
func (g *group) runsKubernetes() bool {
	return g.plan != nil || g.has(func(launch *model.Launch) bool { return launch.Component.Descriptor().Product == catalog.Kubernetes })
}

// isNeighbour reports whether a launch is of a program that only runs beside the components, as a network plugin does.
func isNeighbour(launch *model.Launch) bool {
	return launch.Component.Descriptor().Role == catalog.Neighbour
}

func (g *group) from() *model.File {
	if g.plan != nil {
		return g.plan.From
	}
	return g.members[g.peersOnly].launch.From
}

// statedVersion returns the version that the group's files agree on.
func (g *group) statedVersion() model.Version {
	if g.plan != nil {
		return g.plan.Node.KubernetesVersion()
	}
	var agreed model.Version
	for _, m := range g.members {
		switch version := m.launch.KubernetesVersion(); {
		case version.IsZero():
		case agreed.IsZero():
			agreed = version
		case version.Range != agreed.Range:
			return model.Version{}
		}
	}
	return agreed
}

// versionTexts lists the different versions that the members state.
func (g *group) versionTexts() (texts []source.Text) {
	for _, m := range g.members {
		isSame := func(text source.Text) bool { return text.String() == m.launch.Version.String() }
		if !m.launch.KubernetesVersion().IsZero() && !slices.ContainsFunc(texts, isSame) {
			texts = append(texts, m.launch.Version)
		}
	}
	return texts
}

// minorsOf lists the minors of a version on which the group is in use. Files that are the same on any minor are also for the others that are stated.
func (g *group) minorsOf(version model.Version, fixed bool) (minors []catalog.Minor) {
	for minor, last := version.Nearest().From, version.Nearest().To; minor <= last; minor++ {
		minors = append(minors, minor)
	}
	if fixed && version.Unsettled != nil {
		for _, minor := range version.Unsettled.Stated() {
			if minor = (catalog.Range{From: minor, To: minor}).Nearest().From; !slices.Contains(minors, minor) {
				minors = append(minors, minor)
			}
		}
	}
	return slices.DeleteFunc(minors, func(minor catalog.Minor) bool { return g.plan != nil && !applies(g.plan, minor) })
}

func applies(plan *model.Plan, minor catalog.Minor) bool {
	return plan.Applies == nil || plan.Applies(minor)
}

// membersOn returns the members on a minor, which only those of a plan depend on.
func (g *group) membersOn(minor catalog.Minor) []member {
	if g.plan == nil {
		return g.members
	}
	// Plans that take each other's place from one minor to the next get the same number.
	number := 1
	for _, plan := range g.earlierPlans {
		if applies(plan, minor) {
			number++
		}
	}
	var members []member
	ids := numbering{}
	for _, launch := range g.plan.Launches(minor, g.index) {
		members = append(members, ids.next(launch, g.plan.Node, number))
	}
	return members
}
