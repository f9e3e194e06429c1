package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// Merge returns each fault once, in order of path and position.
func Merge(findings []Finding) []Finding {
	merged := withoutConsequences(mergeByID(findings))
	slices.SortStableFunc(merged, compareAsShown)
	noteFellows(merged)
	// Components that share a file may find the very same fault in it.
	var kept []Finding
	for _, finding := range merged {
		if last := len(kept) - 1; last >= 0 && (compareAsShown(kept[last], finding) == 0 || isHandedOn(kept[last], finding)) {
			kept[last].addNodes(finding)
		} else {
			kept = append(kept, finding)
		}
	}
	for i := range kept {
		f := &kept[i]
		f.Hosts = slices.Compact(slices.SortedFunc(slices.Values(f.Hosts), model.NodeID.Compare))
		f.Overlays = slices.Compact(slices.Sorted(slices.Values(f.Overlays)))
		slices.SortFunc(f.Launches, model.LaunchID.Compare)
		if f.Launches = slices.Compact(f.Launches); f.Fix == nil {
			f.Subject = nil
		}
	}
	return kept
}

// isHandedOn reports whether two findings are about one text that a distribution hands to several components, as k0s does with a gate.
func isHandedOn(first, other Finding) bool {
	if first.Span != other.Span || first.Component == other.Component || first.Level() != other.Level() || other.Subject == nil || other.Subject.Launch.Launcher == model.ByKubeadm ||
		!slices.ContainsFunc(other.Launches, func(id model.LaunchID) bool { return id.Plan > 0 }) {
		return false
	}
	other.Message = strings.ReplaceAll(other.Message, string(other.Component), string(first.Component))
	return compareAsShown(first, other) == 0
}

// mergeByID keeps each fault at its worst level, with the minors and the launches that have it at that level.
// Among equals it prefers one without a condition, and then the first.
func mergeByID(findings []Finding) []Finding {
	var merged []Finding
	at := make(map[ID]int, len(findings))
	for _, finding := range findings {
		id := finding.ID()
		i, seen := at[id]
		if !seen {
			at[id], merged = len(merged), append(merged, finding)
			continue
		}
		switch kept, level := &merged[i], finding.Level(); {
		case level > kept.Level(), level == kept.Level() && len(finding.Condition) == 0 && len(kept.Condition) > 0:
			*kept = finding
		case level == kept.Level():
			kept.Minors = append(kept.Minors, finding.Minors...)
			slices.Sort(kept.Minors)
			kept.Minors = slices.Compact(kept.Minors)
			kept.addNodes(finding)
			if !SameFix(kept.Fix, finding.Fix) {
				kept.AddDoubt(model.Doubt{Kind: model.FixesDiffer})
			}
		}
	}
	return merged
}

func (f *Finding) addNodes(other Finding) {
	f.Launches, f.Hosts = append(f.Launches, other.Launches...), append(f.Hosts, other.Hosts...)
	f.Overlays = append(f.Overlays, other.Overlays...)
}

// withoutConsequences drops what components would say of the value that a tool generates
// from a field, if the tool itself refuses that field and so never starts them.
func withoutConsequences(findings []Finding) []Finding {
	// One finding may start at the field's key and the other at its value, but they end together.
	type valueEnd struct {
		path string
		end  int
	}
	refused := map[valueEnd]bool{}
	for _, f := range findings {
		if f.OfTool && f.Level() == rules.Error {
			refused[valueEnd{f.Span.File.Path, f.Span.End}] = true
		}
	}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		return f.generated && !f.OfTool && refused[valueEnd{f.Span.File.Path, f.Span.End}]
	})
}

// compareAsShown orders findings by place, and then by all that goes into their whole messages.
func compareAsShown(a, b Finding) int {
	if order := cmp.Or(
		cmp.Compare(a.Span.File.Path, b.Span.File.Path), cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message),
	); order != 0 {
		return order
	}
	x, y := a.LoweredBy(), b.LoweredBy()
	return cmp.Or(
		cmp.Compare(a.Condition.String(), b.Condition.String()), slices.Compare(a.shownMinors(), b.shownMinors()),
		cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Detail, y.Detail),
	)
}

func (f *Finding) shownMinors() []catalog.Minor {
	if f.OfRange {
		return f.Minors
	}
	return nil
}

// noteFellows tells each of some sorted findings which components have it too.
func noteFellows(findings []Finding) {
	for start, end := 0, 0; start < len(findings); start = end {
		var fellows []catalog.Component
		for ; end < len(findings) && findings[end].Span == findings[start].Span && findings[end].Rule == findings[start].Rule; end++ {
			if f := &findings[end]; f.Fix != nil && f.Fix.Safe && f.Certain() {
				fellows = append(fellows, f.Component)
			}
		}
		for i := start; i < end; i++ {
			findings[i].Fellows = fellows
		}
	}
}
