package pipeline

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
)

// maxFellows is how many components of one name a cluster may have for others to see them. It keeps the cost of a fleet linear.
const maxFellows = 32

// census sorts groups into clusters. A group whose files describe its cluster is in that one. Any other is in the one
// described cluster of the nearest folder that has any, and else with the others of its own folders.
type census struct {
	described map[model.NodeID]*roster
	// near holds the described clusters by folder, and surmised those that only folders suggest. A folder with several holds nil.
	near, surmised map[shelf]*roster
	// lone holds the documents that nothing names, by the cluster that they are in or else by their own shelves.
	lone        map[*roster]*roster
	loneShelves map[shelf]*roster
}

// shelf is a folder, for the files that are named after one stage, or for those that are named after none.
type shelf struct{ folder, stage string }

// roster is the groups of one cluster.
type roster struct {
	groups []*group
	minors memo.Map[catalog.Minor, map[catalog.Component][]seat]
}

// seat is a component of a roster. A nil list of them stands for too many.
type seat struct {
	group *group
	*effective.Shared
}

func newCensus(groups []*group) *census {
	c := &census{described: map[model.NodeID]*roster{}, near: map[shelf]*roster{}, surmised: map[shelf]*roster{}}
	var strays []*group
	for _, g := range groups {
		id, described := g.cluster()
		if !described {
			strays = append(strays, g)
			continue
		}
		c.described[id] = c.described[id].and(g)
		cluster, around := c.described[id], stated.SurroundingsOf(g.from().Path)
		if !g.runsKubernetes() {
			continue
		}
		stage := cmp.Or(around.Stage, stated.SurroundingsOf(id.ClusterPath).Stage)
		for _, folder := range around.Folders[:around.Own] {
			for _, at := range []shelf{{folder, stage}, {folder, ""}} {
				if other, taken := c.near[at]; !taken {
					c.near[at] = cluster
				} else if other != cluster {
					c.near[at] = nil
				}
			}
		}
	}
	// Kubernetes' own components come first, as what runs beside them may lie in a folder of any name.
	for _, own := range []bool{true, false} {
		for _, g := range strays {
			if g.runsKubernetes() != own {
				continue
			}
			if cluster, home := c.find(g); cluster != nil {
				cluster.and(g)
			} else if home != (shelf{}) {
				c.surmised[home] = cluster.and(g)
			}
		}
	}
	return c
}

// find returns a group's cluster. That is nil if it may be in several, or in none so far. Only then is there the shelf for a new one.
func (c *census) find(g *group) (*roster, shelf) {
	if id, described := g.cluster(); described {
		return c.described[id], shelf{}
	}
	around := stated.SurroundingsOf(g.from().Path)
	for _, folder := range around.Folders {
		if cluster, found := c.near[shelf{folder, around.Stage}]; found {
			return cluster, shelf{}
		}
	}
	if cluster := nearestOn(c.surmised, g); cluster != nil {
		return cluster, shelf{}
	}
	return nil, shelf{around.Home(), around.Stage}
}

// with returns the census with the groups of lone documents added. It costs nothing for the groups that it has.
func (c *census) with(lone []*group) *census {
	more := *c
	more.lone, more.loneShelves = map[*roster]*roster{}, map[shelf]*roster{}
	for _, g := range lone {
		switch cluster, home := c.find(g); {
		case cluster != nil:
			more.lone[cluster] = more.lone[cluster].and(g)
		case home != shelf{}:
			more.loneShelves[home] = more.loneShelves[home].and(g)
		}
	}
	return &more
}

// and adds a group to a roster, which may be nil.
func (r *roster) and(g *group) *roster {
	if r == nil {
		r = &roster{}
	}
	r.groups = append(r.groups, g)
	return r
}

// rostersOf returns those that have other groups of a group's cluster. The group need not be one of the census.
func (c *census) rostersOf(g *group) []*roster {
	cluster, _ := c.find(g)
	rosters := []*roster{cluster, c.lone[cluster]}
	if _, described := g.cluster(); !described && len(c.loneShelves) > 0 {
		rosters = append(rosters, nearestOn(c.loneShelves, g))
	}
	return slices.DeleteFunc(rosters, func(r *roster) bool { return r == nil || len(r.groups) == 1 && r.groups[0] == g })
}

// nearestOn returns the roster of a group's own folders. What is not of Kubernetes itself also looks in those above.
func nearestOn(shelves map[shelf]*roster, g *group) *roster {
	around := stated.SurroundingsOf(g.from().Path)
	for _, folder := range around.Folders[around.Own-1:] {
		if cluster := shelves[shelf{folder, around.Stage}]; cluster != nil || g.runsKubernetes() {
			return cluster
		}
	}
	return nil
}

// on returns the cluster's components on a minor, by name.
func (r *roster) on(minor catalog.Minor) map[catalog.Component][]seat {
	return r.minors.Get(minor, func() map[catalog.Component][]seat {
		type position struct {
			joiner *joiner
			i      int
		}
		positions := map[catalog.Component][]position{}
		for _, g := range r.groups {
			j := newJoiner(g, nil)
			for name, members := range j.on(minor).running {
				for _, i := range members {
					if i >= g.peersOnly && len(positions[name]) <= maxFellows {
						positions[name] = append(positions[name], position{j, i})
					}
				}
			}
		}
		seats := make(map[catalog.Component][]seat, len(positions))
		for name, all := range positions {
			if seats[name] = nil; len(all) <= maxFellows {
				for _, at := range all {
					seats[name] = append(seats[name], seat{at.joiner.group, at.joiner.shared(at.i, minor)})
				}
			}
		}
		return seats
	})
}

// fellows returns the other components of the cluster of the member at a position, those of its own group first.
func (j *joiner) fellows(i int, minor catalog.Minor) map[catalog.Component][]effective.Fellow {
	on := j.on(minor)
	fellows := map[catalog.Component][]effective.Fellow{}
	for name, members := range on.running {
		if len(members) > maxFellows {
			continue
		}
		// A folder that starts a component in several ways may be for several machines.
		local := j.group.site.folder == "" || len(members) == 1 && len(on.running[on.members[i].launch.Component]) <= 1
		for _, other := range members {
			if other != i {
				fellows[name] = append(fellows[name], effective.Fellow{Shared: j.shared(other, minor), Peer: true, Local: local, Sure: local || j.group.sharesCluster(j.group)})
			}
		}
	}
	crowded := map[catalog.Component]bool{}
	for _, cluster := range j.cluster {
		for name, seats := range cluster.on(minor) {
			if crowded[name] = crowded[name] || seats == nil || len(on.running[name]) > maxFellows; crowded[name] {
				delete(fellows, name)
				continue
			}
			for _, s := range seats {
				if !slices.ContainsFunc(on.running[name], func(own int) bool { return on.members[own].id == s.ID }) {
					local := j.group.sharesMachine(s.group) && (s.group.site.folder == "" || len(seats) == 1)
					fellows[name] = append(fellows[name], effective.Fellow{Shared: s.Shared, Local: local, Sure: local || j.group.sharesCluster(s.group)})
				}
			}
		}
	}
	return fellows
}

func (g *group) node() *model.Node {
	if g.plan != nil {
		return g.plan.Node
	}
	return g.members[g.peersOnly].launch.Node
}

// cluster returns the identity of the group's cluster, if a file describes that.
func (g *group) cluster() (id model.NodeID, described bool) {
	node := g.node()
	id = node.ID()
	id.Name = ""
	return id, node.Cluster != nil && !node.Cluster.Surmised
}

// sharesCluster reports whether the tree says that two groups are in one cluster. What is on no node may be a leftover.
func (g *group) sharesCluster(other *group) bool {
	ours, described := g.cluster()
	theirs, alsoDescribed := other.cluster()
	return described && alsoDescribed && ours == theirs && g.node().Name != "" && other.node().Name != ""
}

// sharesMachine reports whether two groups are of one site, or one is of a script and the other of a file that it writes.
// Two plans are for two nodes, unless one host gets a file for each.
func (g *group) sharesMachine(other *group) bool {
	ours, theirs := g.from(), other.from()
	switch {
	case g.origin != other.origin:
		return false
	case g.plan != nil && other.plan != nil:
		return g.origin.node != nil && g.origin.node.Hosts > 0 && ours != theirs
	case ours.Path == theirs.Path && (ours.Install == "") != (theirs.Install == ""):
		return ours.Format == model.Script || theirs.Format == model.Script
	default:
		return siteOf(ours) == siteOf(theirs) && (ours.Install != "" || g.plan == nil && other.plan == nil)
	}
}
