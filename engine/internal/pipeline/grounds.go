package pipeline

import (
	"reflect"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/rules"
)

// Grounds is what a component was checked under, and a way to check it on other
// minors. A fix needs both, as it must hold on each minor that the files are for.
type Grounds struct {
	// Project is the one whose templates give the component, if any.
	Project *Project
	// VarFiles hold the user's values for its variables.
	VarFiles []*source.File
	// Target is the range that the user set, and Declared the one that the settings have. Either may be zero.
	Target, Declared catalog.Range
	// Assumed says that the component's version is unknown or not in the catalog, or that its text is used under a condition, which may be about the version.
	Assumed bool
	// Pin is the version that the component's own files give, and Peers are those of the components beside it.
	Pin   source.Text
	Peers []source.Text

	visit  *visit
	launch int
	found  map[recheck][]found
}

// Project is a set of templates, with the version that it states for itself.
type Project struct {
	template.Project
	Stated source.Text
}

type recheck struct {
	minor catalog.Minor
	rule  string
}

func (v *visit) groundsOf(i int, c *effective.Component, version Version) *Grounds {
	launch := c.Launch
	if v.later == nil {
		// A visit of its own, so that the components of this one can be freed.
		v.later = &visit{scene: v.scene, group: v.group, minors: map[catalog.Minor]*joined{}}
		for _, peer := range v.launches {
			if !launchVersion(peer).IsZero() && !slices.ContainsFunc(v.pins, func(pin source.Text) bool { return pin.String() == peer.Version.String() }) {
				v.pins = append(v.pins, peer.Version)
			}
		}
	}
	g := &Grounds{Project: v.project, VarFiles: v.Vars.Files, Target: version.target, Peers: v.pins, visit: v.later, launch: i}
	g.Assumed = version.assumed() || c.Caveat() == model.Conditional
	if v.Declared != nil {
		g.Declared = v.Declared(launch.From.Path)
	}
	if v.cluster != nil {
		g.Pin = v.cluster.Node.StatedVersion()
	} else if launch.Component != catalog.Etcd {
		g.Pin = launch.Version
	}
	return g
}

// On returns the component as it is on a minor of the catalog. It is not safe for concurrent use.
func (g *Grounds) On(minor catalog.Minor) *effective.Component {
	return g.visit.on(minor).withPeers(g.launch)
}

// Again returns a finding as it is on a minor of the catalog, if it holds there. It is not safe for concurrent use.
func (g *Grounds) Again(f Finding, minor catalog.Minor) (Finding, bool) {
	key := recheck{minor, f.Rule}
	if _, known := g.found[key]; !known {
		if g.found == nil {
			g.found = map[recheck][]found{}
		}
		c := g.On(minor)
		g.found[key] = g.visit.evaluate(c, slices.DeleteFunc(g.visit.triggered(c), func(rule *rules.Rule) bool { return rule.ID != f.Rule }))
	}
	for _, other := range g.found[key] {
		if other.Rule == f.Rule && other.Span == f.Span && slices.Equal(other.Settings, f.Settings) {
			return other.Finding, true
		}
	}
	return Finding{}, false
}

// question lowers an error to a warning, and takes the safety from the fix of a finding of any level.
func (f *found) question(reason string) {
	f.doubt(reason)
	if f.Doubt == "" {
		f.Doubt = reason
	}
}

// SameFix reports whether two findings of one rule, at one place, ask for the same edits with the same safety.
func SameFix(a, b *rules.Fix) bool {
	if a == nil || b == nil {
		return a == b
	}
	// The settings are not compared, as a fact's index differs from minor to minor.
	return a.Safe == b.Safe && slices.EqualFunc(a.Edits, b.Edits, func(x, y rules.Edit) bool {
		return x.Op == y.Op && x.To == y.To && reflect.DeepEqual(x.Value, y.Value)
	})
}
