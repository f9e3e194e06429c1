// Package wording puts the doubts, the condition and the minors of a finding into words.
package wording

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// Message returns a finding's whole message: the rule's words, where they hold, and why they are no error.
func Message(f judge.Finding) string {
	message := f.Message
	var scope []string
	if len(f.Condition) > 0 {
		scope = append(scope, when(f.Condition))
	}
	if len(f.Hosts) > 0 && f.Level() == rules.Error {
		scope = append(scope, where(f.Hosts))
	}
	if len(f.Overlays) > 0 && f.Level() == rules.Error {
		scope = append(scope, "in the build of "+some(f.Overlays))
	}
	if f.OfRange {
		scope = append(scope, "on "+minors(f.Minors))
	}
	if len(scope) > 0 {
		message += " This holds " + strings.Join(scope, ", ") + "."
	}
	if doubt := f.LoweredBy(); doubt.Kind != model.NoDoubt {
		message += " Only a warning: " + Doubt(doubt) + "."
	}
	if i := slices.IndexFunc(f.Doubts, func(doubt model.Doubt) bool { return doubt.Kind.NeedsMinor() }); i >= 0 && f.Doubts[i] != f.LoweredBy() {
		message += " T" + Doubt(f.Doubts[i])[1:] + "."
	}
	return message
}

// Uncertainty completes "not fixed, because ..." for a finding that is not certain.
// A doubt with a cause of its own says more than one which only failed to confirm an error.
func Uncertainty(f judge.Finding) string {
	if len(f.Doubts) == 0 {
		return "it holds only " + when(f.Condition)
	}
	withCause := slices.IndexFunc(f.Doubts, func(doubt model.Doubt) bool { return !doubt.Kind.Unconfirmed() })
	return Doubt(f.Doubts[max(withCause, 0)])
}

// Doubt gives a doubt as a clause.
func Doubt(doubt model.Doubt) string {
	switch doubt.Kind {
	case model.SetElsewhere, model.NeedsDefaults:
		return "other files may change this, as " + doubt.Detail
	case model.OnWindows:
		return "this looks like a Windows node, and the catalog describes Linux"
	case model.NotInForce:
		return "this command line is not in force"
	case model.OnlyPrints:
		return "this command only prints, so no node may depend on it"
	case model.UnusedText:
		return "nothing uses this text"
	case model.InSample:
		return "its path shows " + doubt.Detail + ", which gives errors only if it is named"
	case model.MayBeOtherCluster:
		return "only its place in the tree says that " + doubt.Detail + " is for the same cluster"
	case model.UnevaluatedTemplate:
		return "the template's control flow is not evaluated"
	case model.BeforeCatalog:
		return doubt.Detail + " is older than the catalog, and may accept it"
	case model.AfterCatalog:
		return doubt.Detail + " is newer than the catalog, and may have added it"
	case model.AdviceForAssumedMinor, model.NeedsAssumedMinor:
		return "this depends on the version, and " + doubt.Detail + " is only assumed"
	case model.NeedsOneOfMinors:
		return "this depends on the version, and the files state " + doubt.Detail
	case model.NeedsMinorOfClient:
		return "this depends on the version, and " + doubt.Detail + " is only assumed from kubectl's"
	case model.NeedsEtcdMinor:
		return "this depends on the version, and " + doubt.Detail
	case model.UnmeasuredEtcd:
		return "the catalog does not have etcd " + doubt.Detail
	case model.NeedsMinorOfCondition:
		return "this depends on the version, and the text is used only under a condition"
	case model.FixesDiffer:
		return "its remedy is not the same on every version and node"
	}
	return ""
}

func when(condition model.Condition) string { return "when " + source.Display(condition.String()) }

// minors writes sorted minors as runs, such as "1.29, 1.31-1.34".
func minors(all []catalog.Minor) string {
	var runs []string
	for start := 0; start < len(all); {
		end := start
		for end+1 < len(all) && all[end+1] == all[end]+1 {
			end++
		}
		runs = append(runs, catalog.Range{From: all[start], To: all[end]}.String())
		start = end + 1
	}
	return strings.Join(runs, ", ")
}
