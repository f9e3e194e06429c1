package pipeline

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// checkGroup joins some launches of a group, and judges those that are wanted.
func (r *run) checkGroup(files *fileSet, g *group, picks func(*group, *model.Launch) bool) (total partial) {
	if r.ctx.Err() != nil {
		return total
	}
	defer total.recoverAt(g.from().Path)
	cluster := files.census.rostersOf(g)
	stated, joins := g.statedVersion(), newJoiner(g, cluster)
	// Fixes get a joiner of their own, so that they do not keep all the components of this one in memory.
	forFixes, peerVersions := newJoiner(g, cluster), sync.OnceValue(g.versionTexts)
	members := joins.on(r.givenVersion(files, g, g.from(), stated).Nearest().From).members
	for i := g.peersOnly; i < len(members); i++ {
		launch := members[i].launch
		if !picks(g, launch) {
			continue
		}
		version := r.givenVersion(files, g, launch.From, cmp.Or(launch.KubernetesVersion(), stated))
		// The tree is searched only for a component that is wanted.
		if version.IsZero() && (files.wantsAny(launch.Files) || files.wantsAny(joins.component(i, catalog.Newest()).Files)) {
			version = r.searchedVersion(files, g, members[0].launch, launch)
		}
		minors := g.minorsOf(version, files.project == nil || files.filesFirst && files.version.IsZero())
		if len(minors) == 0 {
			continue
		}
		first := joins.component(i, minors[0])
		total.named = append(total.named, first.Named...)
		r.observe(first)
		if !files.wantsAny(first.Files) || files.isNew != nil && !files.isNew(first) {
			continue
		}
		if version.IsZero() {
			version.Readable = readableOn(files, g, first)
		}
		findings := r.judgeOn(minors, joins.withPeers(i), version)
		if len(findings) > 0 || !isStray(first) {
			r.record(&total, first, version)
		}
		var grounds *judge.Grounds
		if slices.ContainsFunc(findings, func(f judge.Finding) bool { return f.Fix != nil }) {
			grounds = r.groundsOf(files, g, first, version)
			grounds.On, grounds.Peers = forFixes.withPeers(i), peerVersions()
		}
		for _, finding := range findings {
			if finding.Fix != nil {
				finding.Grounds = grounds
			}
			finding.OfTool = g.plan != nil && i == 0
			total.report(finding)
		}
	}
	return total
}

// isStray reports whether a judged component is a runtime or a network plugin with nothing of Kubernetes to be checked against.
func isStray(c *effective.Component) bool {
	if !isNeighbour(c.Launch) {
		return false
	}
	for name := range c.Fellows {
		if name.HasKubernetesVersion() {
			return false
		}
	}
	return true
}

func (s *fileSet) wantsAny(files []*model.File) bool {
	return slices.ContainsFunc(files, func(file *model.File) bool { return s.wants(file.Path) })
}

// judgeOn judges a launch on some minors. It has been observed on the first.
func (r *run) judgeOn(minors []catalog.Minor, on judge.OnMinor, version model.Version) (findings []judge.Finding) {
	for _, minor := range minors {
		c := on(minor)
		if !r.options.Planned {
			c.Target = version.Target
		}
		if minor != minors[0] {
			r.observe(c)
		}
		findings = append(findings, r.judge.Findings(c, version, on)...)
	}
	return findings
}

// record notes that a component is checked, with its files.
func (r *run) record(total *partial, c *effective.Component, version model.Version) {
	total.components++
	for _, file := range c.Files {
		total.addFile(file)
	}
	for _, note := range c.Unread {
		total.report(judge.Unchecked(note.Span.Or(judge.WholeFile(c.Launch.From.Path)), note.Message))
	}
	if c.Name.HasKubernetesVersion() {
		total.noteVersion(version)
	}
	if r.options.Inspect {
		total.subjects = append(total.subjects, Subject{Component: c, Version: version})
	}
}

// groundsOf gathers what the user and a component's own files say of its version.
func (r *run) groundsOf(files *fileSet, g *group, c *effective.Component, version model.Version) *judge.Grounds {
	grounds := &judge.Grounds{
		Judge: r.judge, Project: files.project, VarFiles: r.options.Vars.Files, Target: version.Target,
		Assumed: version.OutsideCatalog() || version.Unsettled != nil || c.Caveat() == model.Conditional,
	}
	if files.overlay != nil {
		grounds.Shared = files.overlay.Shared
	}
	if r.options.Declared != nil {
		grounds.Declared = r.options.Declared(c.Launch.From.Path)
	}
	if g.plan != nil {
		grounds.Pin = g.plan.Node.StatedVersion()
	} else if c.Name.HasKubernetesVersion() {
		grounds.Pin = c.Launch.Version
	}
	return grounds
}
