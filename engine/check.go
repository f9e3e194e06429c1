package engine

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/check"
	"github.com/kubevet/kubevet/engine/internal/fix"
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
	return r.result(raw).withFixes(survey, nil), nil
}

// reported is a result with what it was made from.
type reported struct {
	*Result
	presenter *presenter
	// raw holds the counterpart of each finding.
	raw []check.Finding
}

// result applies suppressions, levels and the baseline, and masks what is left.
func (r *run) result(raw check.Result) reported {
	result := &Result{
		Findings: []Finding{},
		Crashed:  raw.Panicked,
		Summary:  Summary{Files: len(raw.Files), Components: raw.Components, Unchecked: len(pathsWith(raw.Findings, UncheckedFile))},
	}
	comments := r.findSuppressions(raw)
	silenced := make([]bool, len(raw.Findings))
	for i, finding := range raw.Findings {
		silenced[i] = comments.silence(finding)
	}
	findings := slices.Concat(raw.Findings, r.suppressionFaults(comments, raw.Findings))
	if len(findings) == 0 {
		raw.Files = nil // nothing will be quoted, so a clean run need not look for secrets
	}
	p := r.newPresenter(raw.Files, findings)
	var kept []check.Finding
	for _, i := range inOrder(findings) {
		// Every finding gets its fingerprint, so that silencing one does not renumber its twins.
		finding, fingerprint := findings[i], p.fingerprint(findings[i])
		on, level := r.ruleFor(finding.Rule, finding.Span.File.Path)
		finding.Level = cmp.Or(level, finding.Level)
		switch {
		case !on:
		case i < len(silenced) && silenced[i]:
			result.Summary.Suppressed++
		case r.baseline.Accepts(fingerprint, finding.Level):
			result.Summary.Baselined++
		default:
			result.add(p.finding(finding, fingerprint))
			kept = append(kept, findings[i])
		}
	}
	result.Notices = p.notices(append(raw.Notices, r.staleBaseline(p.fingerprints)...))
	result.Rules = r.describe(namedRules(result.Findings))
	return reported{result, p, kept}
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
func inOrder(findings []check.Finding) []int {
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
func pathsWith(findings []check.Finding, ids ...string) map[string]bool {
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
