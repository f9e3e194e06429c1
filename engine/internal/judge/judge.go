package judge

import (
	"context"
	"fmt"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// Judge evaluates a set of rules. It is safe for concurrent use.
type Judge struct {
	ctx     context.Context
	rules   *rules.Set
	enabled func(rule *rules.Rule, path string) bool
}

// New returns a judge that works until the context ends. Enabled reports whether a rule runs on
// a component that a file starts. If it is nil, the rules that belong to no profile run.
func New(ctx context.Context, set *rules.Set, enabled func(rule *rules.Rule, path string) bool) *Judge {
	if enabled == nil {
		enabled = func(rule *rules.Rule, _ string) bool { return rule.Profile == "" }
	}
	return &Judge{ctx: ctx, rules: set, enabled: enabled}
}

// OnMinor returns one launch's component, with its peers, as it is on any minor of the catalog.
type OnMinor func(catalog.Minor) *effective.Component

// Findings judges a component on its minor, which is one of the version's or stands in for it.
func (j *Judge) Findings(c *effective.Component, version model.Version, on OnMinor) []Finding {
	findings := j.evaluate(c, j.triggered(c))
	doubt := func(kind model.DoubtKind, detail fmt.Stringer) model.Doubt {
		return model.Doubt{Kind: kind, Detail: detail.String()}
	}
	assumed := version.OutsideCatalog()
	if assumed {
		j.confirmOnEveryMinor(findings, on, doubt(model.NeedsAssumedMinor, c.Minor))
	}
	for i := range findings {
		if findings[i].inferred && !assumed {
			findings[i].AddDoubt(doubt(model.InferredFacts, c.Minor))
		}
	}
	if c.Caveat() == model.Conditional {
		j.confirmOnEveryMinor(findings, on, model.Doubt{Kind: model.NeedsMinorOfCondition})
	}
	for i := range findings {
		f := &findings[i]
		if !version.IsZero() && version.To < min(f.goneBy, c.Minor) {
			f.AddDoubt(doubt(model.BeforeCatalog, version.Range))
		}
		if assumed && f.Level() < rules.Error && f.Fix != nil && j.rules.Get(f.Rule).BuiltIn {
			f.AddDoubt(doubt(model.AdviceForAssumedMinor, c.Minor))
		}
		f.OfRange = version.Target.From != version.Target.To && f.Rule != UncheckedFile
	}
	return findings
}

// confirmOnEveryMinor gives a doubt to the errors that do not hold on every measured minor.
// It is for a component that may run on another minor than the one it is checked on.
func (j *Judge) confirmOnEveryMinor(findings []Finding, on OnMinor, doubt model.Doubt) {
	for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
		var pending []string
		for i := range findings {
			if findings[i].isRuleError() {
				pending = append(pending, findings[i].Rule)
			}
		}
		if len(pending) == 0 {
			return
		}
		if !catalog.Measured(minor) {
			continue
		}
		holds := map[ID]bool{}
		for _, other := range j.evaluateOnly(on(minor), pending...) {
			holds[other.ID()] = other.Level() == rules.Error
		}
		for i := range findings {
			if f := &findings[i]; f.isRuleError() && !holds[f.ID()] {
				f.AddDoubt(doubt)
			}
		}
	}
}

func (f *Finding) isRuleError() bool { return f.Level() == rules.Error && f.Rule != UncheckedFile }
