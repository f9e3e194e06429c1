package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
)

// group is launches that are each other's peers: those of one machine, one
// folder of a flat layout, or one kubeadm configuration.
type group struct {
	site     site
	launches []*model.Launch
	// bystanders counts the first launches, which are only there as peers.
	bystanders int
	cluster    *model.Plan
}

// site is a machine or, for files without an install path, a folder.
type site struct{ machine, folder string }

func siteOf(file *model.File) site {
	if file.Install != "" {
		return site{machine: file.Machine}
	}
	return site{folder: path.Dir(file.Path)}
}

func groupLaunches(launches []*model.Launch, clusters []*model.Plan) []*group {
	groups := bySite(slices.DeleteFunc(launches, func(launch *model.Launch) bool { return !effective.Starts(launch) }))
	for _, cluster := range clusters {
		groups = append(groups, &group{cluster: cluster})
	}
	return groups
}

// groupLone groups documents that nothing names, with the launches of their site as bystanders.
func groupLone(lone []*model.Launch, checked []*group) []*group {
	if len(lone) == 0 {
		return nil
	}
	others := map[site][]*model.Launch{}
	for _, g := range checked {
		if g.cluster == nil {
			others[g.site] = g.launches
		}
	}
	groups := bySite(lone)
	for _, g := range groups {
		g.launches, g.bystanders = slices.Concat(others[g.site], g.launches), len(others[g.site])
	}
	return groups
}

func bySite(launches []*model.Launch) []*group {
	var groups []*group
	index := map[site]*group{}
	for _, launch := range launches {
		at := siteOf(launch.From)
		if index[at] == nil {
			index[at] = &group{site: at}
			groups = append(groups, index[at])
		}
		index[at].launches = append(index[at].launches, launch)
	}
	return groups
}

func (g *group) from() *model.File {
	if g.cluster != nil {
		return g.cluster.From
	}
	return g.launches[g.bystanders].From
}

// statedVersion returns the version that the group's files agree on.
func (g *group) statedVersion() Version {
	if g.cluster != nil {
		return statedVersion(g.cluster.Node.StatedVersion())
	}
	var agreed Version
	for _, launch := range g.launches {
		switch version := launchVersion(launch); {
		case version.IsZero():
		case agreed.IsZero():
			agreed = version
		case version.Range != agreed.Range:
			return Version{}
		}
	}
	return agreed
}

func launchVersion(launch *model.Launch) Version {
	if launch.Component == catalog.Etcd {
		return Version{}
	}
	return statedVersion(launch.Version)
}

// joined is a group on one minor. Its components are joined when first needed.
type joined struct {
	minor      catalog.Minor
	index      *locate.Index
	launches   []*model.Launch
	components []*effective.Component
	// only holds the position of each component that the group starts in one way only.
	only map[catalog.Component]int
	// manifests holds the first static pod of each component.
	manifests map[catalog.Component]*model.Launch
}

func (g *group) on(minor catalog.Minor, index *locate.Index) *joined {
	j := &joined{minor: minor, index: index, launches: g.launches, only: map[catalog.Component]int{}, manifests: map[catalog.Component]*model.Launch{}}
	if g.cluster != nil {
		j.launches = g.cluster.Launches(minor, index)
	}
	j.components = make([]*effective.Component, len(j.launches))
	count := map[catalog.Component]int{}
	for i, launch := range j.launches {
		// Of a cluster's kubelets, the first is the one with a configuration.
		if launch.Dormant || g.cluster != nil && count[launch.Component] > 0 {
			continue
		}
		if isManifest(launch) && j.manifests[launch.Component] == nil {
			j.manifests[launch.Component] = launch
		}
		j.only[launch.Component] = i
		if count[launch.Component]++; count[launch.Component] > 1 {
			delete(j.only, launch.Component)
		}
	}
	return j
}

// isManifest reports whether the kubelet runs a launch as the component's own static pod.
// A second etcd or scheduler that is meant to run has another name.
func isManifest(launch *model.Launch) bool {
	from := launch.From
	return launch.Launcher == model.ByPod && from.IsManifest() && strings.HasPrefix(from.Name, string(launch.Component)+".") && !launch.Dormant
}

func (j *joined) component(i int) *effective.Component {
	if j.components[i] == nil {
		launch := j.launches[i]
		j.components[i] = effective.Join(launch, j.minor, j.index)
		if first := j.manifests[launch.Component]; first != nil && isManifest(launch) && first.From.Name != launch.From.Name {
			j.components[i].NoteRival(first)
		}
	}
	return j.components[i]
}

// withPeers returns a component that is ready for its rules.
func (j *joined) withPeers(i int) *effective.Component {
	c := j.component(i)
	c.Peers = make(map[catalog.Component]*effective.Component, len(j.only))
	for name, other := range j.only {
		if name != c.Name {
			c.Peers[name] = j.component(other)
		}
	}
	return c
}
