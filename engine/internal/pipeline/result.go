package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/rules"
)

func (r *run) result(total tally) Result {
	result := Result{
		Components: total.components,
		Subjects:   total.subjects,
		Stated:     distinct(total.stated),
		Notices:    distinct(total.notices),
		Panicked:   total.panicked,
	}
	for _, finding := range withoutEchoes(merge(total.findings)) {
		result.Findings = append(result.Findings, finding.whole())
	}
	slices.SortStableFunc(result.Findings, func(a, b Finding) int {
		return cmp.Or(compareSpans(a.Span, b.Span), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	noteFellows(result.Findings)
	// Components that share a file may find the very same fault in it.
	result.Findings = slices.CompactFunc(result.Findings, func(a, b Finding) bool {
		return compareSpans(a.Span, b.Span) == 0 && a.Rule == b.Rule && a.Message == b.Message
	})
	result.Files, result.Consulted = r.readable(total.files), r.readable(total.consulted)
	slices.SortStableFunc(result.Subjects, func(a, b Subject) int {
		return cmp.Compare(a.Component.Launch.From.Path, b.Component.Launch.From.Path)
	})
	return result
}

// noteFellows tells each of some sorted findings which components have it too.
func noteFellows(findings []Finding) {
	for start, end := 0, 0; start < len(findings); start = end {
		var fellows []catalog.Component
		for ; end < len(findings) && findings[end].Span == findings[start].Span && findings[end].Rule == findings[start].Rule; end++ {
			if f := findings[end]; f.Fix != nil && f.Fix.Safe && f.Doubt == "" {
				fellows = append(fellows, f.Component)
			}
		}
		for i := start; i < end; i++ {
			findings[i].Fellows = fellows
		}
	}
}

// readable returns the files at some paths, each once and in order.
func (r *run) readable(paths []string) []*source.File {
	var files []*source.File
	for _, path := range distinct(paths) {
		if file, err := r.Tree.Read(path); err == nil {
			files = append(files, file)
		}
	}
	return files
}

func distinct[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

func compareSpans(a, b source.Span) int {
	return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

// merge keeps each fault once, at its worst level, with the minors on which it has that level.
// Among equals it prefers one without a condition, and then the first.
func merge(findings []found) []found {
	var merged []found
	at := make(map[identity]int, len(findings))
	for _, finding := range findings {
		i, seen := at[finding.identity()]
		if !seen {
			at[finding.identity()] = len(merged)
			merged = append(merged, finding)
			continue
		}
		switch kept := &merged[i]; {
		case finding.Level > kept.Level, finding.Level == kept.Level && finding.Condition == "" && kept.Condition != "":
			*kept = finding
		case finding.Level == kept.Level:
			kept.Minors = distinct(append(kept.Minors, finding.Minors...))
			if kept.Doubt == "" && !SameFix(kept.Fix, finding.Fix) {
				kept.Doubt = "its remedy is not the same on every version and node"
			}
		}
	}
	return merged
}

// withoutEchoes drops what a component would say of a field that kubeadm refuses before it starts the component.
func withoutEchoes(findings []found) []found {
	type valueEnd struct {
		path string
		end  int
	}
	refused := map[valueEnd]bool{}
	for _, finding := range findings {
		if finding.Component == catalog.Kubeadm && finding.Level == rules.Error {
			refused[valueEnd{finding.Span.File.Path, finding.Span.End}] = true
		}
	}
	return slices.DeleteFunc(findings, func(finding found) bool {
		return finding.derived && finding.Component != catalog.Kubeadm && refused[valueEnd{finding.Span.File.Path, finding.Span.End}]
	})
}

// whole returns the finding with its condition, minors and reservation in its message.
func (f found) whole() Finding {
	var scope []string
	f.Doubt = cmp.Or(f.Doubt, f.reservation)
	if f.Condition != "" {
		scope = append(scope, "when "+source.Display(f.Condition))
		f.Doubt = cmp.Or(f.Doubt, "it holds only "+scope[0])
	}
	if f.ranged {
		scope = append(scope, "on "+describeMinors(f.Minors))
	}
	if len(scope) > 0 {
		f.Message += " This holds " + strings.Join(scope, ", ") + "."
	}
	if f.reservation != "" {
		f.Message += " Only a warning: " + f.reservation + "."
	}
	return f.Finding
}

// describeMinors writes sorted minors as runs, such as "1.29, 1.31-1.34".
func describeMinors(minors []catalog.Minor) string {
	var runs []string
	for start := 0; start < len(minors); {
		end := start
		for end+1 < len(minors) && minors[end+1] == minors[end]+1 {
			end++
		}
		runs = append(runs, catalog.Range{From: minors[start], To: minors[end]}.String())
		start = end + 1
	}
	return strings.Join(runs, ", ")
}
