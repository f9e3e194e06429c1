package pipeline

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// branchOf returns the conditions of the undecided branches that a finding lies in, if there are any.
func branchOf(finding *found, products []*product) (condition string) {
	spans := []source.Span{finding.Span}
	for _, note := range finding.Related {
		spans = append(spans, note.Span)
	}
	for _, p := range products {
		for _, branch := range p.Condition {
			if branch.Span.IsZero() && p.underlies(finding) || slices.ContainsFunc(spans, func(span source.Span) bool {
				return span.File == branch.Span.File && branch.Span.Start <= span.Start && span.Start < max(branch.Span.End, branch.Span.Start+1)
			}) {
				condition = both(condition, branch.Condition)
			}
		}
	}
	return condition
}

// both joins two conditions, either of which may be empty, without what the second repeats or settles.
func both(first, second string) string {
	parts := strings.Split(first, " and ")
	for part := range strings.SplitSeq(second, " and ") {
		parts = slices.DeleteFunc(parts, func(earlier string) bool { return settles(part, earlier) })
		if !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " and ")
}

// underlies reports whether a finding is about the product, or about a component that the product starts.
func (p *product) underlies(finding *found) bool {
	if finding.subject == nil {
		return finding.Span.File.Path == p.Template
	}
	return slices.ContainsFunc(p.set.Files, func(file *model.File) bool {
		return file == finding.subject.Launch.From || finding.Span.File.Path == p.Template && slices.Contains(finding.subject.Files, file)
	})
}

// settles reports whether one part of a condition makes an earlier one needless.
func settles(part, earlier string) bool {
	if input, vague := strings.CutSuffix(earlier, " is changed"); vague {
		return part != earlier && strings.Contains(part, input)
	}
	input, _, equals := strings.Cut(part, " == ")
	return equals && strings.HasPrefix(earlier, input+" != ")
}

// when makes a finding conditional, and so a warning at most.
func (f *found) when(condition string) {
	if f.Rule != UncheckedFile {
		f.Condition, f.Level = condition, min(f.Level, rules.Warning)
	}
}
