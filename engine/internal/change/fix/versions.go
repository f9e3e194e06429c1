package fix

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/mention"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// VersionError is a risk that ends once the files are for other versions only.
type VersionError struct{ error }

// claim is some minors that the edited files may be used with.
type claim struct {
	catalog.Range
	// why completes "it could change what kubelet does on 1.22, ...".
	why string
}

func stated(minor catalog.Minor, place source.Span) claim {
	if place.IsZero() {
		return claim{catalog.Range{From: minor, To: minor}, "which a variable states"}
	}
	return claim{catalog.Range{From: minor, To: minor}, "which " + at(place) + " states"}
}

func anyMinor(why string) claim {
	return claim{catalog.Range{From: catalog.Oldest(), To: catalog.Newest()}, why}
}

// versionRisk requires of each minor that the files are for that the rule asks for
// the same safe fix there, or else that the edits alter nothing there.
func (p *planner) versionRisk() error {
	f := p.change.Finding
	done := slices.Clone(f.Minors)
	for _, c := range p.claims() {
		if !c.Known() {
			return VersionError{fmt.Errorf("the catalog does not cover %s, %s", c.Range, c.why)}
		}
		for minor := c.From; minor <= c.To; minor++ {
			if slices.Contains(done, minor) {
				continue
			}
			if done = append(done, minor); !p.holdsOn(minor) {
				return VersionError{fmt.Errorf("it could change what %s does on %s, %s", p.Name, minor, c.why)}
			}
		}
	}
	return nil
}

func (p *planner) holdsOn(minor catalog.Minor) bool {
	f := p.change.Finding
	if len(p.idle) == len(f.Fix.Edits) {
		c := f.Grounds.On(minor)
		if !slices.ContainsFunc(p.idle, func(isIdle func(*effective.Component) bool) bool { return !isIdle(c) }) {
			return true
		}
	}
	other, holds := f.Grounds.Again(f, minor)
	return holds && other.Certain() && judge.SameFix(other.Fix, f.Fix)
}

// claims lists the versions of the user, of the component's files, and of whatever else may speak for those.
func (p *planner) claims() []claim {
	f := p.change.Finding
	var claims []claim
	if !f.Grounds.Target.IsZero() {
		claims = append(claims, claim{f.Grounds.Target, "which is one of the target's"})
	}
	if !f.Grounds.Declared.IsZero() {
		claims = append(claims, claim{f.Grounds.Declared, "which the settings give"})
	}
	// An error is left at its level only if it holds on every minor.
	if f.Grounds.Assumed && f.Level() < rules.Error {
		claims = append(claims, anyMinor("and the version is not known"))
	}
	for _, pin := range p.pins() {
		if minor := catalog.MinorIn(pin.String()); minor != 0 {
			claims = append(claims, stated(minor, pin.Span()))
		}
	}
	versions := p.mentionedVersions()
	numbered := hasNumber(versions)
	for _, v := range versions {
		switch {
		case v.Minor != 0:
			claims = append(claims, stated(v.Minor, v.Span))
		case f.Grounds.Project != nil && !v.Passed, f.Grounds.Project == nil && !numbered && p.hasFile(v.Span.File.Path):
			claims = append(claims, anyMinor("and "+at(v.Span)+" leaves the version open"))
		}
	}
	if tag := p.imageTag(); !tag.Known() && !tag.Span().IsZero() && !numbered && f.Grounds.Project == nil {
		claims = append(claims, anyMinor("and "+at(tag.Span())+" leaves the version open"))
	}
	if !numbered && f.Grounds.Project == nil && catalog.MinorIn(f.Grounds.Pin.String()) == 0 {
		for _, v := range p.neighbouringVersions() {
			claims = append(claims, stated(v.Minor, v.Span))
		}
	}
	return claims
}

// neighbouringVersions returns the numbers in the lowest folder above the component that has any. For files
// with no version near them, one of these may be theirs, as in scripts/ beside templates/.
func (p *planner) neighbouringVersions() []mention.Version {
	for folder := p.home(); folder != "."; {
		folder = path.Dir(folder)
		if versions := p.survey.mentions.Versions([]mention.Scope{mention.Below(folder)}); hasNumber(versions) {
			return slices.DeleteFunc(versions, func(v mention.Version) bool { return v.Minor == 0 })
		}
	}
	return nil
}

func hasNumber(versions []mention.Version) bool {
	return slices.ContainsFunc(versions, func(v mention.Version) bool { return v.Minor != 0 })
}

// pins lists the versions that the check has read, for this component and for those that share the edited text.
func (p *planner) pins() []source.Text {
	grounds := p.change.Finding.Grounds
	pins := []source.Text{grounds.Pin}
	if catalog.MinorIn(grounds.Pin.String()) == 0 {
		pins = append(pins, grounds.Peers...)
	}
	if grounds.Project != nil {
		pins = append(pins, grounds.Project.Stated)
	}
	for _, other := range p.sharers() {
		if other.Component.HasKubernetesVersion() {
			pins = append(pins, other.Version)
		}
	}
	return pins
}

func (p *planner) mentionedVersions() []mention.Version {
	grounds, from, index := p.change.Finding.Grounds, p.Launch.From, p.survey.mentions
	scopes := index.Overlays(from.Path)
	switch {
	case grounds.Project != nil:
		var names []string
		if place := grounds.Pin.Span(); !place.IsZero() {
			names = p.survey.mentions.Definitions(place)
		}
		versions := index.Versions([]mention.Scope{mention.Project(grounds.Project)}, names[:min(1, len(names))]...)
		for _, file := range grounds.VarFiles {
			versions = append(versions, mention.VersionsIn(file)...)
		}
		return versions
	case p.Launch.Provider == model.ClusterAPI && (grounds.Pin.Span().File != p.Launch.Anchor.File || strings.Contains(p.Launch.Anchor.File.Content, "kind: ClusterClass")) &&
		(grounds.Pin.Len() > 0 || !strings.Contains(p.Launch.Anchor.File.Content, "kind: MachineDeployment")):
		// It is a template, for clusters that may be anywhere.
		for _, file := range index.Holding(mention.Below("."), "cluster.x-k8s.io/") {
			scopes = append(scopes, mention.File(file.Path))
		}
	case catalog.MinorIn(grounds.Pin.String()) == 0:
		scopes = append(scopes, mention.Around(p.home())...)
		for _, other := range p.sharers() {
			scopes = append(scopes, mention.Below(siteOf(other.From)))
		}
	case p.Launch.Provider != model.NoProvider:
		// Its other nodes may have other versions.
		scopes = append(scopes, mention.File(from.Path))
		if p.Launch.Provider == model.ClusterAPI {
			scopes = append(scopes, mention.Below(path.Dir(from.Path)))
		}
	}
	return index.Versions(scopes)
}

// imageTag returns the end of the component's image, if it has one.
func (p *planner) imageTag() source.Text {
	if p.Launch.Container == nil || p.Launch.Version.Len() > 0 {
		return source.Text{}
	}
	image := p.Launch.Container.Image
	return image.From(strings.LastIndexAny(image.String(), ":/") + 1)
}

// idleIf notes on which minors the present edit alters nothing, although the rule does not ask for it there.
func (p *planner) idleIf(isIdle func(*effective.Component) bool) { p.idle = append(p.idle, isIdle) }

// hasAnyway reports whether a component would have the values of some names without being given them.
func hasAnyway(c *effective.Component, names []string) bool {
	for value, isDefault := range c.Values() {
		if !covers(names, value.Name) {
			continue
		}
		// What would take the place of a default may be another value: kubeadm's own, or that of a whole stage of gates.
		uncovers := c.Launch.Launcher == model.ByKubeadm
		if strings.HasPrefix(value.Name, effective.GatesField+".") {
			uncovers = c.Root.Get(effective.Gates, "AllAlpha") != nil || c.Root.Get(effective.Gates, "AllBeta") != nil || c.Root.Get(effective.Flags, "emulated-version") != nil
		}
		if !isDefault || uncovers {
			return false
		}
	}
	return !slices.ContainsFunc(c.Root.Get(effective.Facts, "overriddenFields").Elements(), func(fact *setting.Setting) bool {
		return covers(names, "--"+fact.Get("name").String())
	})
}
