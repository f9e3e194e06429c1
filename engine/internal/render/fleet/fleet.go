// Package fleet finds the clusters and nodes of a tool that gives out values by the facts of hosts, as Hiera's levels
// and the targets of Salt's top files do.
//
// Such a tree lists no hosts with all their facts. Each level or target shows only that some hosts exist: a [Group].
// A group is evaluated with the values that all its hosts surely get. One that may be in any of several clusters is
// evaluated in those. Whatever else may be so of its hosts is a rival, and an error stands only if every rival has it.
package fleet

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Group is some hosts that the tree names.
type Group struct {
	Hosts Hosts
	// Name is what a finding calls them, unless they are a cluster.
	Name string
	// Files hold their own values.
	Files []string
	// Cluster is their name as a cluster, if they may be one. They are one unless they may overlap with an earlier one.
	Cluster string
	// Implied says that they are known only as the cluster of other groups.
	Implied bool
}

// Job is a class or a state file.
type Job struct {
	eval.Job
	// Gets tells whether the hosts get it.
	Gets eval.Truth
}

// Profile is what some hosts get.
type Profile struct {
	// Key is equal for hosts that get the same.
	Key string
	// Jobs are all the project's, in the same order for any hosts.
	Jobs []Job
	// Version returns the version that the values state, and whether that is only a default of the code.
	Version func() (version source.Text, isDefault bool)
}

// Fleet is a project's groups, and its way to evaluate them.
type Fleet struct {
	// All is what holds for all the project's hosts.
	All    Hosts
	Groups []Group
	// Open says that the tree also names clusters that give the project no values.
	Open bool
	// Possible returns the groups that the tree has values for, but that need not exist. It may be nil.
	Possible func() []Group
	Profile  func(Hosts) Profile
	// Rest evaluates the templates that no job has used so far.
	Rest func(catalog.Minor) template.Rendering
	// Unchecked returns why some files are not checked, whichever hosts get them.
	Unchecked func(catalog.Minor) []source.Error
}

// maxPlacements is the number of pairs of a cluster and a group that may be in it, up to which all are evaluated.
// Past it, one cluster of each version stands for the others, which are still its rivals.
const maxPlacements = 64

// layout is a fleet with its groups placed in its clusters.
type layout struct {
	Fleet
	// clusters do not overlap. The last may be the hosts that are in none of the others.
	clusters []*cluster
	outside  *cluster
	// others are the groups that are no cluster.
	others []Group
	nodes  []*node
	// unused are the jobs that no group gets.
	unused []bool

	profiles  memo.Map[string, *profile]
	varying   memo.Map[catalog.Minor, []bool]
	unchecked memo.Map[catalog.Minor, []source.Error]
	coverage  eval.Coverage
}

type cluster struct {
	Group
	*profile
}

// profile is a [Profile] with its version worked out.
type profile struct {
	jobs      []Job
	version   source.Text
	isDefault bool
	digests   memo.Map[catalog.Minor, []uint64]
}

// node is a group in one cluster, or a cluster as a whole.
type node struct {
	Group
	*profile
	cluster *cluster
	// whole says that it is all of its cluster.
	whole bool
	// elsewhere is the group alone, if it may be in another cluster instead.
	elsewhere *Group
}

// Clusters returns a project's clusters in the order in which they must be rendered. describe gives its
// fleet, with its groups or else with all of them among the possible ones, if they would cost too much.
func Clusters(describe func(withGroups bool) Fleet) []template.Cluster {
	l := newLayout(describe(true))
	if !l.isAffordable() {
		l = newLayout(describe(false))
	}
	return l.render()
}

func newLayout(f Fleet) *layout {
	l := &layout{Fleet: f}
	l.findClusters()
	l.place()
	return l
}

// Up to fewNodes are always evaluated. More are if the first and the last suggest that they need no more than maxSteps together.
const (
	fewNodes = 8
	maxSteps = eval.MaxTotalSteps
)

func (l *layout) isAffordable() bool {
	profiles := map[*profile]bool{}
	for _, n := range l.nodes {
		profiles[n.profile] = true
	}
	if len(profiles) <= fewNodes {
		return true
	}
	return !slices.ContainsFunc([]*node{l.nodes[0], l.nodes[len(l.nodes)-1]}, func(n *node) bool {
		return eval.Begin(cmp.Or(n.minor(), catalog.Newest()), l.jobsOf(n, n.profile, nil)).Steps() > maxSteps/len(profiles)
	})
}

func (l *layout) profileOf(hosts Hosts) *profile {
	p := l.Profile(hosts)
	return l.profiles.Get(p.Key, func() *profile {
		version, isDefault := p.Version()
		return &profile{jobs: p.Jobs, version: version, isDefault: isDefault}
	})
}

func (p *profile) minor() catalog.Minor { return catalog.MinorIn(p.version.String()) }

func (l *layout) findClusters() {
	for _, g := range l.Groups {
		overlaps := func(c *cluster) bool { return g.Hosts.Within(c.Hosts) != eval.No }
		if g.Cluster != "" && !slices.ContainsFunc(l.clusters, overlaps) {
			l.clusters = append(l.clusters, &cluster{g, l.profileOf(g.Hosts)})
		} else if !g.Implied {
			l.others = append(l.others, g)
		}
	}
	l.outside = &cluster{Group{Hosts: l.All}, l.profileOf(l.All)}
	if l.hasHostsOutside() {
		l.clusters = append(l.clusters, l.outside)
	}
}

// hasHostsOutside reports whether some hosts may be in none of the clusters. The clusters are taken to be all there
// are, unless a single one may be an exception to the common values, or others are named that have no values.
func (l *layout) hasHostsOutside() bool {
	switch {
	case len(l.clusters) == 0:
		return true
	case len(l.clusters) > 1 && !l.Open:
		return false
	}
	return l.outside.minor() != 0 && !l.outside.isDefault || !slices.ContainsFunc(l.clusters, func(c *cluster) bool { return c.minor() != 0 })
}

func (l *layout) place() {
	var all []Hosts
	for _, c := range l.clusters {
		all = append(all, c.Hosts)
	}
	index := NewIndex(all)
	var members []*node
	for _, g := range l.others {
		if around := index.Around(g.Hosts); len(around) > 0 && l.clusters[around[0]] != l.outside {
			members = append(members, l.newNode(g, l.clusters[around[0]]))
			continue
		}
		homes := l.homes(g)
		certain := len(homes) == 1
		if len(l.others)*len(homes) > maxPlacements {
			seen := map[catalog.Minor]bool{}
			homes = slices.DeleteFunc(homes, func(c *cluster) bool {
				defer func() { seen[c.minor()] = true }()
				return seen[c.minor()]
			})
		}
		for _, c := range homes {
			n := l.newNode(g, c)
			if members = append(members, n); !certain {
				n.elsewhere = &g
			}
		}
	}
	// Where only groups state a version, the hosts of no group could not be set up.
	lacksVersion := l.outside.minor() == 0 && slices.ContainsFunc(members, func(n *node) bool { return n.minor() != 0 })
	for _, c := range l.clusters {
		if !c.Implied && (c != l.outside || !lacksVersion) {
			l.nodes = append(l.nodes, &node{Group: c.Group, profile: c.profile, cluster: c, whole: true})
		}
	}
	l.nodes = append(l.nodes, members...)
	for i := range l.outside.jobs {
		l.unused = append(l.unused, !slices.ContainsFunc(l.nodes, func(n *node) bool { return n.jobs[i].Gets != eval.No }))
	}
}

// homes returns the clusters that a group may be in.
func (l *layout) homes(g Group) []*cluster {
	homes := slices.DeleteFunc(slices.Clone(l.clusters), func(c *cluster) bool { return g.Hosts.Within(c.Hosts) == eval.No })
	if len(homes) == 0 {
		return []*cluster{l.outside}
	}
	return homes
}

func (l *layout) newNode(g Group, c *cluster) *node {
	g.Hosts, _ = g.Hosts.And(c.Hosts...)
	return &node{Group: g, profile: l.profileOf(g.Hosts), cluster: c}
}

// path is the file that defines the group, or "".
func (g Group) path() string {
	if len(g.Files) == 0 {
		return ""
	}
	return g.Files[0]
}

// title is what a condition calls the group.
func (g Group) title() string { return cmp.Or(g.path(), g.Name, g.Cluster) }
