package pipeline

import (
	"fmt"
	"slices"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// visit is the checking of one group.
type visit struct {
	scene
	*group
	stated Version
	minors map[catalog.Minor]*joined
	tally  tally
	// later and pins are shared by the [Grounds] of the group's components.
	later *visit
	pins  []source.Text
}

func (s scene) checkGroup(g *group) (result tally) {
	if s.ctx.Err() != nil {
		return tally{}
	}
	v := &visit{scene: s, group: g, minors: map[catalog.Minor]*joined{}}
	defer func() { result = v.tally }()
	defer v.tally.guard(wholeFile(g.from().Path))
	v.stated = g.statedVersion()
	launches := g.launches
	if g.cluster != nil {
		launches = v.on(v.versionOf(&model.Launch{From: g.from()}).Nearest().From).launches
	}
	for i := g.bystanders; i < len(launches); i++ {
		v.checkLaunch(i, v.versionOf(launches[i]))
	}
	return v.tally
}

func (v *visit) on(minor catalog.Minor) *joined {
	if v.minors[minor] == nil {
		v.minors[minor] = v.group.on(minor, v.index)
	}
	return v.minors[minor]
}

// versionOf picks a launch's target: the user's, else what its own files state, else its peers'.
func (v *visit) versionOf(launch *model.Launch) Version {
	if !v.version.IsZero() {
		return v.version
	}
	if target := v.target(launch.From.Path); !target.IsZero() {
		return userVersion(target)
	}
	if v.pinned {
		return Version{}
	}
	if own := launchVersion(launch); !own.IsZero() {
		return own
	}
	return v.stated
}

func (v *visit) checkLaunch(i int, version Version) {
	minors := v.minorsOf(version)
	if len(minors) == 0 {
		return
	}
	first := v.on(minors[0]).component(i)
	v.tally.named = append(v.tally.named, first.Named...)
	v.observe(first)
	if !slices.ContainsFunc(first.Files, v.wants) || v.fresh != nil && !v.fresh(first) {
		return
	}
	v.record(first, version)
	grounds := sync.OnceValue(func() *Grounds { return v.groundsOf(i, first, version) })
	for _, minor := range minors {
		c := v.on(minor).withPeers(i)
		if !v.Planned {
			c.Target = version.target
		}
		if c != first {
			v.observe(c)
		}
		findings := v.evaluate(c, v.triggered(c))
		if version.assumed() {
			v.keepTimeless(findings, i, fmt.Sprintf("this depends on the version, and %s is only assumed", minor))
		} else {
			doubtInferred(findings, minor)
		}
		if c.Caveat() == model.Conditional {
			v.keepTimeless(findings, i, "this depends on the version, and the text is used only under a condition")
		}
		for _, finding := range findings {
			if !version.IsZero() && version.To < min(finding.goneBy, minor) {
				finding.question(version.String() + " is older than the catalog, and may still have it")
			}
			if version.assumed() && finding.Level < rules.Error && finding.Fix != nil && v.Rules.Get(finding.Rule).BuiltIn {
				// What is deprecated on the assumed minor may be needed on the real one.
				finding.question("this depends on the version, and " + minor.String() + " is only assumed")
			}
			if finding.Fix != nil {
				finding.Grounds = grounds()
			}
			finding.subject = first
			finding.ranged = version.target.From != version.target.To && finding.Rule != UncheckedFile
			v.tally.findings = append(v.tally.findings, finding)
		}
	}
}

// minorsOf lists the minors of a version on which the group is in use.
func (v *visit) minorsOf(version Version) []catalog.Minor {
	var minors []catalog.Minor
	for minor, last := version.Nearest().From, version.Nearest().To; minor <= last; minor++ {
		if v.cluster == nil || v.cluster.Applies == nil || v.cluster.Applies(minor) {
			minors = append(minors, minor)
		}
	}
	return minors
}

// record notes that a component is checked, with its files.
func (v *visit) record(c *effective.Component, version Version) {
	v.tally.components++
	for _, file := range c.Files {
		v.tally.files = append(v.tally.files, file.Path)
		v.tally.brokenYAML(file)
	}
	for _, note := range c.Unread {
		v.tally.unchecked(note.Span.Or(wholeFile(c.Launch.From.Path)), note.Message)
	}
	if notice := version.notice(); notice != "" && c.Name != catalog.Etcd {
		v.tally.notices = append(v.tally.notices, notice)
	}
	for _, stated := range []Version{launchVersion(c.Launch), v.stated} {
		if !stated.IsZero() {
			v.tally.stated = append(v.tally.stated, stated.From)
		}
	}
	if v.Inspect {
		v.tally.subjects = append(v.tally.subjects, Subject{Component: c, Version: version})
	}
}

// doubtInferred lowers to warnings the errors that rest on facts which were not measured.
func doubtInferred(findings []found, minor catalog.Minor) {
	for i := range findings {
		if findings[i].inferred {
			findings[i].question("the facts for " + minor.String() + " are inferred")
		}
	}
}

// keepTimeless lowers to warnings the errors that do not hold on every measured minor,
// for a component that may run on another minor than the one it is checked on.
func (v *visit) keepTimeless(findings []found, i int, reason string) {
	for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
		var pending []*rules.Rule
		for _, finding := range findings {
			if rule := v.Rules.Get(finding.Rule); rule != nil && finding.Level == rules.Error && !slices.Contains(pending, rule) {
				pending = append(pending, rule)
			}
		}
		if len(pending) == 0 {
			return
		}
		if !catalog.Measured(minor) {
			continue
		}
		c := v.on(minor).withPeers(i)
		holds := map[identity]bool{}
		for _, other := range v.evaluate(c, slices.DeleteFunc(v.triggered(c), func(rule *rules.Rule) bool { return !slices.Contains(pending, rule) })) {
			holds[other.identity()] = other.Level == rules.Error
		}
		for n := range findings {
			if findings[n].Rule != UncheckedFile && !holds[findings[n].identity()] {
				findings[n].doubt(reason)
			}
		}
	}
}
