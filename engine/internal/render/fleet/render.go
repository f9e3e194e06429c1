package fleet

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// part is the nodes of a cluster that have one version, and that are all surely in it, or all perhaps.
type part struct {
	cluster *cluster
	minor   catalog.Minor
	unsure  bool
}

func (l *layout) render() (clusters []template.Cluster) {
	if len(l.Groups) == 0 {
		return []template.Cluster{l.renderAlone()}
	}
	var parts []part
	nodes := map[part][]*node{}
	for _, n := range l.nodes {
		p := part{n.cluster, n.minor(), n.elsewhere != nil}
		if nodes[p] == nil {
			parts = append(parts, p)
		}
		nodes[p] = append(nodes[p], n)
	}
	var versions []*node
	var ready map[partOn][]template.Node
	for nth, p := range parts {
		c := template.Cluster{Path: p.cluster.path(), Version: nodes[p][0].version}
		c.Nodes = func(target catalog.Minor) []template.Node {
			if ready == nil {
				ready = l.renderAhead(parts, nodes, p, target)
			}
			l.coverage.Start(nth)
			rendered, found := ready[partOn{p, target}]
			if delete(ready, partOn{p, target}); !found {
				rendered = l.renderNodes(nodes[p], target)
			}
			return rendered
		}
		if !p.unsure {
			c.Name, c.Files, c.Render = p.cluster.Cluster, p.cluster.Files, l.renderUnchecked
		}
		if clusters = append(clusters, c); !slices.ContainsFunc(versions, func(n *node) bool { return n.minor() == p.minor }) {
			versions = append(versions, nodes[p][0])
		}
	}
	return append(clusters, l.renderRest(versions))
}

type partOn struct {
	part
	target catalog.Minor
}

// renderAhead evaluates all the nodes before any is explored, so that no cluster is forced into a branch which
// another takes. Each gets its own version, unless the first has been asked for another.
func (l *layout) renderAhead(parts []part, nodes map[part][]*node, first part, target catalog.Minor) map[partOn][]template.Node {
	ready := map[partOn][]template.Node{}
	for _, p := range parts {
		on := partOn{p, target}
		if p != first && p.minor != 0 && first.minor == target {
			on.target = p.minor
		}
		ready[on] = l.renderNodes(nodes[p], on.target)
	}
	return ready
}

func (l *layout) renderUnchecked(target catalog.Minor) template.Rendering {
	return template.Rendering{Unchecked: l.unchecked.Get(target, func() []source.Error { return l.Unchecked(target) })}
}

// renderAlone returns the one cluster of a project without groups, in which each job is taken to be in use.
func (l *layout) renderAlone() template.Cluster {
	all := func(p *profile) (jobs []eval.Job) {
		for _, job := range p.jobs {
			jobs = append(jobs, job.Job)
		}
		return jobs
	}
	var rests memo.Map[catalog.Minor, template.Rendering]
	rest := func(target catalog.Minor) template.Rendering {
		return rests.Get(target, func() template.Rendering { return l.Rest(target) })
	}
	return template.Cluster{Version: l.outside.version, Nodes: func(target catalog.Minor) []template.Node {
		rendering := l.renderUnchecked(target)
		rendering.Unchecked = slices.Clone(rendering.Unchecked)
		rendering.Add(eval.Explore(target, all(l.outside.profile)))
		rendering.Add(rest(target))
		n := explored(rendering)
		n.Rivals = func(yield func(template.Rival) bool) {
			for g, p := range l.overlapping(l.nodes[0]) {
				if !yield(template.Rival{Guess: doesNotApply(g), Version: p.version, Baseline: func(target catalog.Minor) []template.Output {
					return append(baseline(target, all(p)), afterSteps(rest(target)).Baseline...)
				}}) {
					return
				}
			}
		}
		return []template.Node{n}
	}}
}

// explored returns the node of a rendering that has its variants.
func explored(rendering template.Rendering) template.Node {
	rendering = afterSteps(rendering)
	n := template.Node{Rendering: rendering, Explore: func(bool, func(template.Variant)) template.Rendering { return rendering }}
	n.Variants = nil
	return n
}

// renderRest returns what is on no node. It may be meant for any of the versions of some nodes.
func (l *layout) renderRest(versions []*node) template.Cluster {
	if len(versions) == 0 {
		versions = []*node{{profile: l.outside.profile, cluster: l.outside}}
	}
	first := versions[0]
	return template.Cluster{Version: first.version, Render: l.renderUnchecked, Nodes: func(target catalog.Minor) []template.Node {
		n := explored(l.Rest(target))
		n.Rivals = func(yield func(template.Rival) bool) {
			for _, other := range versions[1:] {
				if !yield(template.Rival{
					Guess: condition("it", "is not meant for", other.title()), Version: other.version,
					Baseline: func(target catalog.Minor) []template.Output { return afterSteps(l.Rest(target)).Baseline },
				}) {
					return
				}
			}
		}
		return []template.Node{n}
	}}
}

// renderNodes evaluates each different profile among some nodes once.
func (l *layout) renderNodes(nodes []*node, target catalog.Minor) (rendered []template.Node) {
	type likeness struct {
		profile *profile
		whole   bool
	}
	var alike [][]*node
	at := map[likeness]int{}
	for _, n := range nodes {
		key := likeness{n.profile, n.whole}
		if _, seen := at[key]; !seen {
			at[key], alike = len(alike), append(alike, nil)
		}
		alike[at[key]] = append(alike[at[key]], n)
	}
	for _, same := range alike {
		var hosts []string
		for _, n := range same {
			if !n.whole || l.isPart(n.cluster) {
				hosts = append(hosts, n.Name)
			}
		}
		name := ""
		if len(hosts) > 0 {
			name = hosts[0]
		}
		n := eval.Begin(target, l.jobsOf(same[0], same[0].profile, nil)).Node(name, hosts, &l.coverage).AfterSteps()
		n.Rivals = l.rivals(same[0], target)
		rendered = append(rendered, n)
	}
	return rendered
}

// jobsOf returns the jobs of a node whose hosts turn out to have a profile, but for those that are left out.
// One that they would then not get is still the node's: other hosts of the node are there to get it.
func (l *layout) jobsOf(n *node, p *profile, without []bool) (jobs []eval.Job) {
	for i, job := range p.jobs {
		switch {
		case without != nil && without[i]:
		case job.Gets != eval.No:
			jobs = append(jobs, job.Job)
		case n.jobs[i].Gets != eval.No || l.unused[i] && l.hasUnused(n):
			jobs = append(jobs, n.jobs[i].Job)
		}
	}
	return jobs
}

// hasUnused reports whether the jobs that no group gets are checked with a node's values.
func (l *layout) hasUnused(n *node) bool { return n.whole || !l.nodes[0].whole }

func baseline(target catalog.Minor, jobs []eval.Job) []template.Output {
	return afterSteps(eval.Begin(target, jobs).Node("", nil, &eval.Coverage{}).Rendering).Baseline
}

// isPart reports whether others have a cluster's name too, as the targets of one environment do.
func (l *layout) isPart(c *cluster) bool {
	return c.Cluster != "" && slices.ContainsFunc(l.clusters, func(other *cluster) bool { return other != c && other.Cluster == c.Cluster })
}
