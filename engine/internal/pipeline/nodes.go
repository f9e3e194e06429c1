package pipeline

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/rules"
)

// checkNodes checks a cluster's nodes on one minor, and then what is on none of them.
func (r *run) checkNodes(cluster template.Cluster, minor catalog.Minor, shared fileSet, earlier *projectCheck) (total partial) {
	named := r.options.Selected == nil || slices.ContainsFunc(cluster.Files, r.selected)
	begin := func(nodes ...template.Node) []*renderingCheck {
		sets := slices.Repeat([]fileSet{shared}, len(nodes))
		for i, node := range nodes {
			if sets[i].usesTarget = node.UsesTarget; cluster.Name != "" || len(node.Hosts) > 0 {
				sets[i].node = &model.Node{Cluster: &model.Cluster{Name: cluster.Name, Path: cluster.Path}, Name: node.Name, Hosts: len(node.Hosts)}
			}
		}
		checks, groups := r.checkBaselines(nodes, sets, named)
		if len(total.groups) == 0 {
			total.groups = groups
		}
		return checks
	}
	var nodes []template.Node
	if cluster.Nodes != nil {
		nodes = cluster.Nodes(minor)
	}
	// A node's variants would only repeat those of an earlier one that is like it.
	explored := map[likeness]map[judge.ID]model.Condition{}
	for i, c := range begin(nodes...) {
		key := c.likeness(nodes[i].Shape)
		var part partial
		if conditions, found := explored[key]; found {
			part = c.finishLike(conditions)
		} else if r.ctx.Err() == nil {
			part = earlier.explore(c)
			explored[key] = c.conditions()
		}
		earlier.rivals.challenge(c, minor, cluster, part.findings)
		total.add(part)
	}
	if cluster.Render != nil {
		rest := cluster.Render(minor)
		part := begin(template.Node{Rendering: rest})[0].finish(rest)
		total.add(part)
	}
	return total
}

// projectCheck is what the nodes of a project have shown so far.
type projectCheck struct {
	rivals contest
	// tested holds the findings whose node's guesses have been tested, with the conditions that this gave them.
	tested map[judge.ID]model.Condition
}

func newProjectCheck() *projectCheck {
	return &projectCheck{rivals: contest{certain: map[judge.ID]bool{}}, tested: map[judge.ID]model.Condition{}}
}

// explore checks a node's variants. Its guesses are tested only if it has an error, or a finding that is new.
func (p *projectCheck) explore(c *renderingCheck) partial {
	findings := c.base.total.findings
	testsGuesses := len(c.node.Unchecked) > 0 || slices.ContainsFunc(findings, func(f judge.Finding) bool {
		_, known := p.tested[f.ID()]
		return !known || f.Level() == rules.Error
	})
	for i := range findings {
		if f := &findings[i]; !testsGuesses && len(f.Condition) == 0 {
			f.HoldsWhen(p.tested[f.ID()])
		}
	}
	part := c.finish(c.exploreAhead(testsGuesses))
	maps.Copy(p.tested, c.conditions())
	return part
}

// exploreAhead explores a node. Meanwhile an idle core checks the variants that it has so far, whose outcomes are remembered.
func (c *renderingCheck) exploreAhead(testsGuesses bool) (rendering template.Rendering) {
	const queueLength = 256
	queue := make(chan template.Variant, queueLength)
	// Whether any variant asks for the version is known only at the end, and matters only if there is none.
	settled := c.shared.usesTarget || !c.shared.version.IsZero()
	var done atomic.Bool
	explore := func() {
		defer close(queue)
		defer done.Store(true)
		rendering = c.node.Explore(testsGuesses, func(variant template.Variant) {
			if settled && len(queue) < queueLength {
				queue <- variant
			}
		})
	}
	check := func() {
		for variant := range queue {
			if !done.Load() {
				c.checkVariant(variant)
			}
		}
	}
	parallel.Do(explore, check)
	return rendering
}

// likeness is equal for nodes that have the same shape and the same findings.
type likeness struct {
	shape    string
	findings uint64
}

var findingSeed = maphash.MakeSeed()

func (c *renderingCheck) likeness(shape string) likeness {
	key := likeness{shape: shape}
	for id := range idsOf(c.base.total.findings) {
		key.findings += maphash.Comparable(findingSeed, id)
	}
	return key
}

// conditions returns those of the baseline's findings.
func (c *renderingCheck) conditions() map[judge.ID]model.Condition {
	conditions := map[judge.ID]model.Condition{}
	for _, finding := range c.base.total.findings {
		conditions[finding.ID()] = finding.Condition
	}
	return conditions
}

// finishLike returns the result of a node without its variants, with the conditions that they gave another.
func (c *renderingCheck) finishLike(conditions map[judge.ID]model.Condition) partial {
	for i := range c.base.total.findings {
		finding := &c.base.total.findings[i]
		finding.HoldsWhen(conditions[finding.ID()])
	}
	return c.finish(c.node.Rendering)
}

// nameHosts tells the baseline's findings which hosts have them.
func (c *renderingCheck) nameHosts() {
	if c.shared.node == nil {
		return
	}
	id := c.shared.node.ID()
	id.Name = ""
	hosts := []model.NodeID{id}
	if len(c.node.Hosts) > 0 {
		hosts = slices.Repeat(hosts, len(c.node.Hosts))
	}
	for i, name := range c.node.Hosts {
		hosts[i].Name = name
	}
	for i := range c.base.total.findings {
		c.base.total.findings[i].Hosts = slices.Clip(hosts)
	}
}

// place puts the set's plans in its overlay, or on its node if the templates' cluster gives it one.
func (s *fileSet) place() {
	if s.overlay != nil {
		for _, plan := range s.contents.Plans {
			plan.Node = s.inOverlay(plan.Node)
		}
	}
	if s.node == nil {
		return
	}
	// The variants of a template share their launches and plans, and are checked at the same time.
	plans := make([]*model.Plan, len(s.contents.Plans))
	for i, plan := range s.contents.Plans {
		cluster := *s.node.Cluster
		cluster.Version = plan.Node.StatedVersion()
		// A release among the cluster's values, such as v1.31.4+k3s1, goes before one that only lies near the template.
		if own := plan.Node.Cluster; own != nil && own.Surmised && strings.Contains(s.project.Stated.String(), "+") {
			cluster.Version = s.project.Stated
		}
		plans[i] = new(*plan)
		plans[i].Node = &model.Node{Cluster: &cluster, Name: s.node.Name, Version: plan.Node.Version, Hosts: max(s.node.Hosts, plan.Node.Hosts), Pool: plan.Node.Pool}
	}
	s.contents.Plans = plans
}
