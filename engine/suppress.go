package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/input/settings"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/engine/internal/present/suppress"
	"github.com/kubevet/kubevet/rules"
)

// suppressions holds each file's comments, by path.
type suppressions map[string]*suppress.File

func (r *run) findSuppressions(raw pipeline.Result) suppressions {
	found := suppressions{}
	seen := map[*source.File]bool{}
	add := func(files []*source.File) {
		for _, file := range files {
			if !seen[file] && found[file.Path] == nil {
				seen[file] = true
				if comments := suppress.Read(file); comments != nil {
					found[file.Path] = comments
				}
			}
		}
	}
	add(raw.Files)
	for _, finding := range raw.Findings {
		add(filesOf(finding))
	}
	return found
}

// silence reports whether a comment at any of a finding's places names its rule.
// A comment is about one statement, so it cannot accept a file that is past a limit or on which a rule failed.
func (s suppressions) silence(finding judge.Finding) bool {
	if finding.Rule == UncheckedFile && finding.Level() == rules.Error {
		return false
	}
	silenced := false
	for _, span := range spansOf(finding) {
		if comments := s[span.File.Path]; comments != nil {
			line, _ := span.File.Position(span.Start)
			silenced = comments.Use(finding.Rule, line) || silenced
		}
	}
	return silenced
}

// suppressionFaults reports the comments that are malformed or silenced nothing.
func (r *run) suppressionFaults(s suppressions, findings []judge.Finding) []judge.Finding {
	if len(s) == 0 {
		return nil
	}
	var faults []judge.Finding
	report := func(rule string, span source.Span, format, detail string) {
		faults = append(faults, judge.Finding{Rule: rule, Severity: rules.Warning, Span: span, Message: fmt.Sprintf(format, detail)})
	}
	ids, unread := r.ruleIDs(), pathsWith(findings, UncheckedFile, judge.SyntaxError)
	for _, path := range slices.Sorted(maps.Keys(s)) {
		for _, comment := range s[path].Comments {
			if comment.Fault != "" {
				report(invalidSuppression, comment.Span, "This suppression has no effect: %s.", comment.Fault)
				continue
			}
			for _, rule := range s[path].Unused(comment) {
				if !slices.Contains(ids, rule.String()) {
					report(invalidSuppression, rule.Span(), "This suppression names an %s", settings.UnknownRule(rule.String(), ids))
				} else if on, _ := r.ruleFor(rule.String(), path); on && r.selected(path) && !unread[path] {
					// A file that is not selected may be part of components that were not checked.
					report(unusedSuppression, rule.Span(), "%s finds nothing in the statement below. Remove it from this comment.", rule.String())
				}
			}
		}
	}
	return faults
}
