package engine

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/change/fix"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/rules"
)

// Check joins the files of a file system into components, and evaluates the
// rules on each. An error means that it could not run: the options, the
// settings or a policy have a mistake, the root cannot be listed, or the context
// ended. Whatever is wrong with a checked file is a finding.
func Check(ctx context.Context, fsys fs.FS, o Options) (*Result, error) {
	r, err := newRun(fsys, o)
	if err != nil {
		return nil, err
	}
	survey, options := fix.NewSurvey(r.tree), r.checkOptions()
	options.Observe = survey.Observe
	raw, err := r.check(ctx, options)
	if err != nil {
		return nil, err
	}
	return r.reportWithFixes(ctx, raw, survey)
}

// reported is a result with what it was made from.
type reported struct {
	*Result
	presenter *presenter
	// raw holds the counterpart of each finding.
	raw []judge.Finding
}

// result applies suppressions, levels and the baseline, and masks what is left.
func (r *run) result(raw pipeline.Result) reported {
	result := &Result{Findings: []Finding{}, Crashed: raw.Panicked, Summary: Summary{Files: len(raw.Files), Components: raw.Components}}
	comments := r.findSuppressions(raw)
	silenced := make([]bool, len(raw.Findings))
	for i, finding := range raw.Findings {
		silenced[i] = comments.silence(finding)
	}
	findings := slices.Concat(raw.Findings, r.suppressionFaults(comments, raw.Findings))
	p := r.newPresenter(raw, findings)
	unchecked := pathsWith(raw.Findings, UncheckedFile)
	var kept []judge.Finding
	// report adds a finding unless it is turned off, silenced or accepted.
	report := func(finding judge.Finding, silenced bool) bool {
		// Every finding gets its fingerprint, so that silencing one does not renumber its twins.
		fingerprint := p.fingerprint(finding)
		on, level := r.ruleFor(finding.Rule, finding.Span.File.Path)
		level = cmp.Or(level, finding.Level())
		switch {
		case !on:
		case silenced:
			result.Summary.Suppressed++
		case finding.Rule != UncheckedFile && r.baseline.Accepts(p.stored(fingerprint), level):
			result.Summary.Baselined++
		default:
			shown := p.finding(finding, fingerprint)
			shown.Level = level
			result.add(shown)
			kept = append(kept, finding)
			return true
		}
		return false
	}
	for _, i := range inOrder(findings) {
		if finding := findings[i]; !report(finding, i < len(silenced) && silenced[i]) && finding.Rule == judge.SyntaxError {
			unchecked[finding.Span.File.Path] = true
			report(behindSyntaxError(finding), false)
		}
	}
	unread := pathsWith(raw.Findings, UncheckedFile, judge.SyntaxError)
	result.Summary.Unchecked = len(unchecked)
	result.Notices = p.notices(append(raw.Notices, r.staleBaseline(p.fingerprints, unread)...))
	result.Rules = r.describe(namedRules(result.Findings))
	result.carried, result.baselineRoot = r.carried(unread), r.options.BaselineRoot
	return reported{result, p, kept}
}

// behindSyntaxError stands in for a syntax error that is not reported, since any other fault in that file would pass with it.
func behindSyntaxError(f judge.Finding) judge.Finding {
	return judge.Finding{
		Rule: UncheckedFile, Severity: f.Severity, Span: f.Span, Condition: f.Condition,
		Message: "This file was not checked: it has a syntax error here, which is silenced but hides any other fault. " +
			"Mend it, or exclude the file. " + f.Message,
	}
}

func (r *Result) add(finding Finding) {
	r.Findings = append(r.Findings, finding)
	switch finding.Level {
	case rules.Error:
		r.Summary.Errors++
	case rules.Warning:
		r.Summary.Warnings++
	case rules.Note:
		r.Summary.Notes++
	}
}

// inOrder returns the indexes of findings by path and position.
func inOrder(findings []judge.Finding) []int {
	order := make([]int, len(findings))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := findings[i].Span, findings[j].Span
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), a.Start-b.Start)
	})
	return order
}

// pathsWith returns the files in which any of some rules has a finding.
func pathsWith(findings []judge.Finding, ids ...string) map[string]bool {
	paths := map[string]bool{}
	for _, finding := range findings {
		if slices.Contains(ids, finding.Rule) {
			paths[finding.Span.File.Path] = true
		}
	}
	return paths
}

func namedRules(findings []Finding) []string {
	ids := map[string]bool{}
	for _, own := range ownRules() {
		ids[own.ID] = true
	}
	for _, finding := range findings {
		ids[finding.Rule] = true
	}
	return slices.Sorted(maps.Keys(ids))
}
