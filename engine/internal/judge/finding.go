package judge

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// The findings that the engine makes itself.
const (
	// SyntaxError is a file that looks like a component's and does not parse.
	SyntaxError = "syntax-error"
	// KustomizeBuild is a kustomization that bears on a component, and that fails or passes over a patch.
	KustomizeBuild = "kustomize-build"
	// UncheckedFile is a file that should have been read and was not, or a rule that failed.
	UncheckedFile = "unchecked-file"
)

// Finding is a fault, at its place.
type Finding struct {
	Rule string
	// Severity is the level that the rule gives it. The one that counts is [Finding.Level].
	Severity rules.Level
	// Message holds the rule's own words, without the condition, the minors or the doubts.
	// Neither it nor the text of a span is masked.
	Message string
	// Span is never nowhere. For a file that was not read, its file has no content.
	Span    source.Span
	Related []source.Note
	// Component and Launches are empty for a finding about a file.
	Component catalog.Component
	// Launches are those that have the fault at this level.
	Launches []model.LaunchID
	// Hosts are those of them that a project of templates names, as an inventory does. One without a name stands for its cluster.
	Hosts []model.NodeID
	// Overlays are the builds of kustomize that give those launches.
	Overlays []string
	// Settings names what the rule blames, which tells two findings on one line apart.
	Settings []string
	// Minors are those of the target on which the finding holds. OfRange says that the target has several.
	Minors  []catalog.Minor
	OfRange bool
	// Condition leads to the branch of a template that has the fault.
	Condition model.Condition
	// Doubts are in the order in which they arose. Any one of them leaves the finding no safe fix.
	Doubts []model.Doubt
	// OfTool says that the component is the tool which starts the others of its node.
	OfTool bool
	// Afar says that it rests on a component of the cluster that is no peer.
	Afar bool

	// Fix is the edit that the rule asks for, on the settings of Subject. A merged
	// finding without one has no Subject and no Grounds, so that they can be freed.
	Fix     *rules.Fix
	Subject *effective.Component
	Grounds *Grounds
	// Fellows are the components that have this fault, with a safe fix, in the very same text.
	Fellows []catalog.Component

	// ordinal tells apart the findings of one evaluation that are otherwise identical.
	ordinal int
	// dating says how far beyond the catalog it is known to hold.
	dating effective.Dating
	// generated says that its place is a field from which a tool generates the blamed setting.
	generated bool
}

// Level is the finding's level. One that is in doubt, or holds only under a condition, is a warning at most.
func (f *Finding) Level() rules.Level {
	if len(f.Condition) > 0 || slices.ContainsFunc(f.Doubts, isAboutFault) {
		return min(f.Severity, rules.Warning)
	}
	return f.Severity
}

// LoweredBy returns the first doubt that keeps the finding from being an error, or the zero Doubt.
func (f *Finding) LoweredBy() model.Doubt {
	if i := slices.IndexFunc(f.Doubts, isAboutFault); i >= 0 && f.Severity == rules.Error {
		return f.Doubts[i]
	}
	return model.Doubt{}
}

func isAboutFault(doubt model.Doubt) bool { return doubt.Kind != model.FixesDiffer }

// Certain reports whether the finding has no doubt and no condition, which a safe fix requires.
func (f *Finding) Certain() bool { return len(f.Doubts) == 0 && len(f.Condition) == 0 }

// AddDoubt notes a doubt, unless it is zero. Copies of the finding do not get it.
func (f *Finding) AddDoubt(doubt model.Doubt) {
	if doubt.Kind != model.NoDoubt && !slices.Contains(f.Doubts, doubt) {
		f.Doubts = append(slices.Clip(f.Doubts), doubt)
	}
}

// HoldsWhen gives the finding a condition. That a file was not checked holds under any.
func (f *Finding) HoldsWhen(condition model.Condition) {
	if f.Rule != UncheckedFile {
		f.Condition = condition
	}
}
