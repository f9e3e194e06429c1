package fleet

import (
	"hash/maphash"
	"iter"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

func condition(subject string, relation model.Relation, object string) model.Condition {
	return model.Condition{{Subject: subject, Relation: relation, Object: object}}
}

func doesNotApply(g Group) model.Condition { return condition(g.title(), "does not apply", "") }

// rivals returns what else may be so of a node's hosts: that they get fewer jobs, are in another cluster, or are in another group too.
func (l *layout) rivals(n *node, target catalog.Minor) iter.Seq[template.Rival] {
	rival := func(guess model.Condition, c *cluster, p *profile, without []bool) template.Rival {
		return template.Rival{Guess: guess, Path: c.path(), Version: p.version, Baseline: func(target catalog.Minor) []template.Output {
			return baseline(target, l.jobsOf(n, p, without))
		}}
	}
	return func(yield func(template.Rival) bool) {
		if l.hasUnused(n) && slices.Contains(l.unused, true) && !yield(rival(condition("some host", "gets", "it"), n.cluster, n.profile, l.unused)) {
			return
		}
		if doubtful := l.doubtful(n, target); slices.Contains(doubtful, true) && !yield(rival(condition(n.Name, "gets", "it"), n.cluster, n.profile, doubtful)) {
			return
		}
		if n.elsewhere != nil {
			guess := condition(n.Name, "is in cluster", n.cluster.Cluster)
			for _, c := range l.homes(*n.elsewhere) {
				if n.cluster == l.outside {
					guess = condition(n.Name, "is not in cluster", c.Cluster)
				}
				if c != n.cluster && !yield(rival(guess, c, l.newNode(*n.elsewhere, c).profile, nil)) {
					return
				}
			}
		}
		for g, p := range l.overlapping(n) {
			if !yield(rival(doesNotApply(g), n.cluster, p, nil)) {
				return
			}
		}
	}
}

// overlapping returns the groups that may hold all of a node's hosts, with what those would then get, if that is new.
func (l *layout) overlapping(n *node) iter.Seq2[Group, *profile] {
	return func(yield func(Group, *profile) bool) {
		var groups []Group
		for _, c := range l.clusters {
			// The hosts outside the clusters need not exist, so all may be in one.
			if n.whole && n.cluster == l.outside && c != l.outside {
				groups = append(groups, c.Group)
			}
		}
		if groups = append(groups, l.others...); l.Possible != nil {
			groups = append(groups, l.Possible()...)
		}
		seen := map[*profile]bool{n.profile: true}
		for _, g := range groups {
			hosts, ok := n.Hosts.And(g.Hosts...)
			if !ok {
				continue
			}
			p := l.profileOf(hosts)
			if !seen[p] && !yield(g, p) {
				return
			}
			seen[p] = true
		}
	}
}

// doubtful marks the jobs whose faults are not a group's. The tree does not say that the group gets them, it gives
// them no values, and another group does. Their defaults may be meant to be overridden by whoever gets them.
func (l *layout) doubtful(n *node, target catalog.Minor) []bool {
	if n.whole || !slices.ContainsFunc(n.jobs, func(job Job) bool { return job.Gets == eval.Maybe }) {
		return nil
	}
	varying := l.varying.Get(target, func() []bool {
		varying := make([]bool, len(l.unused))
		for _, other := range l.nodes {
			for i, differs := range other.differences(target) {
				varying[i] = varying[i] || differs
			}
		}
		return varying
	})
	doubtful := n.differences(target)
	for i, differs := range doubtful {
		doubtful[i] = n.jobs[i].Gets == eval.Maybe && !differs && varying[i]
	}
	return doubtful
}

// differences marks the jobs that give a node other files than they give its cluster.
func (n *node) differences(target catalog.Minor) []bool {
	differs := make([]bool, len(n.jobs))
	if n.profile != n.cluster.profile {
		own, common := n.digest(target), n.cluster.digest(target)
		for i := range differs {
			differs[i] = own[i] != common[i] || n.jobs[i].Gets == eval.Yes && n.cluster.jobs[i].Gets != eval.Yes
		}
	}
	return differs
}

var digestSeed = maphash.MakeSeed()

// digest sums up the files that each job gives.
func (p *profile) digest(target catalog.Minor) []uint64 {
	return p.digests.Get(target, func() []uint64 {
		digests := make([]uint64, len(p.jobs))
		for i, job := range p.jobs {
			for _, output := range baseline(target, []eval.Job{job.Job}) {
				digests[i] += maphash.Comparable(digestSeed, [2]string{output.Install, output.Text.String()})
			}
		}
		return digests
	})
}
