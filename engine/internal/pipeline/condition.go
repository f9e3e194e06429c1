package pipeline

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// branchOf returns the conditions of the undecided branches that a finding lies in, if there are any.
func branchOf(finding *judge.Finding, outputs []*rendered) (condition model.Condition) {
	spans := []source.Span{finding.Span}
	for _, note := range finding.Related {
		spans = append(spans, note.Span)
	}
	for _, f := range outputs {
		for _, branch := range f.Branches {
			if branch.Span.IsZero() && f.underlies(finding) || slices.ContainsFunc(spans, func(span source.Span) bool {
				return span.File == branch.Span.File && branch.Span.Start <= span.Start && span.Start < max(branch.Span.End, branch.Span.Start+1)
			}) {
				condition = condition.And(branch.Condition)
			}
		}
	}
	return condition
}

// underlies reports whether a finding is about the output, or about a component that the output starts.
func (f *rendered) underlies(finding *judge.Finding) bool {
	if finding.Subject == nil {
		return finding.Span.File.Path == f.Template
	}
	// A tool such as Cluster API starts it from a file that it generates, which is not among the output's.
	if from := finding.Subject.Launch.From; from != nil && from.Embedded && from.Path == f.Template && f.Text.Uses(finding.Span) {
		return true
	}
	return slices.ContainsFunc(f.contents.Files, func(file *model.File) bool {
		// A file within an object, such as a ConfigMap, may have its text from a define or from values.
		return file == finding.Subject.Launch.From || file.Embedded && file.Text.Uses(finding.Span) ||
			finding.Span.File.Path == f.Template && slices.Contains(finding.Subject.Files, file)
	})
}

// conditionIn returns the condition that a variant gives one of its findings.
func conditionIn(variant template.Variant, finding *judge.Finding) model.Condition {
	isElsewhere := func(note source.Note) bool { return !note.Span.IsZero() && note.Span.File.Path != variant.SureIn }
	if finding.Span.File.Path == variant.SureIn && len(finding.Settings) <= 1+len(finding.Related) && !slices.ContainsFunc(finding.Related, isElsewhere) {
		return nil
	}
	return variant.Condition
}
