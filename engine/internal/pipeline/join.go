package pipeline

import (
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// joiner joins the components of a group, each when it is first needed on a minor. It is not safe for concurrent use.
type joiner struct {
	group *group
	// cluster has the other groups of its cluster.
	cluster []*roster
	minors  map[catalog.Minor]*joined
}

func newJoiner(g *group, cluster []*roster) *joiner {
	return &joiner{group: g, cluster: cluster, minors: map[catalog.Minor]*joined{}}
}

// joined is a group on one minor.
type joined struct {
	members    []member
	components []*effective.Component
	shared     []*effective.Shared
	// running holds the positions of the members that are in force, by name.
	running map[catalog.Component][]int
	// peers holds the position of each component that the group starts in one way only.
	peers map[catalog.Component]int
	// manifests holds the first static pod of each component.
	manifests map[catalog.Component]*model.Launch
}

func (j *joiner) on(minor catalog.Minor) *joined {
	if known := j.minors[minor]; known != nil {
		return known
	}
	on := &joined{members: j.group.membersOn(minor), running: map[catalog.Component][]int{}, peers: map[catalog.Component]int{}, manifests: map[catalog.Component]*model.Launch{}}
	on.components = make([]*effective.Component, len(on.members))
	on.shared = make([]*effective.Shared, len(on.members))
	count := map[catalog.Component]int{}
	for i, m := range on.members {
		name := m.launch.Component
		if !m.launch.Dormant && m.launch.From.Caveat != model.Unused && (j.group.plan == nil || applies(j.group.plan, minor)) {
			on.running[name] = append(on.running[name], i)
		}
		// If a plan starts a component twice, the first is the one with a configuration.
		if m.launch.Dormant || j.group.plan != nil && count[name] > 0 {
			continue
		}
		if m.launch.IsManifest() && on.manifests[name] == nil {
			on.manifests[name] = m.launch
		}
		on.peers[name] = i
		if count[name]++; count[name] > 1 {
			delete(on.peers, name)
		}
	}
	j.minors[minor] = on
	return on
}

// component returns the component of the member at a position, without its peers.
func (j *joiner) component(i int, minor catalog.Minor) *effective.Component {
	on := j.on(minor)
	if on.components[i] == nil {
		launch := on.members[i].launch
		c := effective.Join(launch, minor, j.group.index)
		c.ID, c.Node, on.components[i] = on.members[i].id, *j.group.node(), c
		if first := on.manifests[launch.Component]; first != nil && launch.IsManifest() && first.From.Name != launch.From.Name {
			c.NoteOtherManifest(first)
		}
	}
	return on.components[i]
}

// shared returns the component of the member at a position, as the others of its cluster see it.
func (j *joiner) shared(i int, minor catalog.Minor) *effective.Shared {
	on := j.on(minor)
	if on.shared[i] == nil {
		on.shared[i] = j.component(i, minor).Share()
	}
	return on.shared[i]
}

// withPeers gives the component of the member at a position, ready for its rules.
func (j *joiner) withPeers(i int) judge.OnMinor {
	return func(minor catalog.Minor) *effective.Component {
		c, peers := j.component(i, minor), j.on(minor).peers
		c.Peers = make(map[catalog.Component]*effective.Component, len(peers))
		for name, other := range peers {
			if name != c.Name {
				c.Peers[name] = j.component(other, minor)
			}
		}
		c.Fellows = j.fellows(i, minor)
		return c
	}
}
