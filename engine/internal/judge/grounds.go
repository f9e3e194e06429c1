package judge

import (
	"reflect"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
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
	// Shared are the texts that the component's overlay also puts in other places, or may.
	Shared []source.Span
	// Target is the range that the user set, and Declared the one that the settings have. Either may be zero.
	Target, Declared catalog.Range
	// Assumed says that the component's version is unknown or not in the catalog, or that its text is used under a condition, which may be about the version.
	Assumed bool
	// Pin is the version that the component's own files give, and Peers are those of the components beside it.
	Pin   source.Text
	Peers []source.Text

	Judge *Judge
	// On is not safe for concurrent use.
	On OnMinor

	rechecked map[recheck][]Finding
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

// Again returns a finding as it is on a minor of the catalog, if it holds there. It is not safe for concurrent use.
func (g *Grounds) Again(f Finding, minor catalog.Minor) (Finding, bool) {
	key := recheck{minor, f.Rule}
	if _, known := g.rechecked[key]; !known {
		if g.rechecked == nil {
			g.rechecked = map[recheck][]Finding{}
		}
		g.rechecked[key] = g.Judge.evaluateOnly(g.On(minor), f.Rule)
	}
	for _, other := range g.rechecked[key] {
		if other.Rule == f.Rule && other.Span.File == f.Span.File && other.Span.Start == f.Span.Start && slices.Equal(other.Settings, f.Settings) {
			return other, true
		}
	}
	return Finding{}, false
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
