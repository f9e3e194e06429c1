package judge

import (
	"context"
	"slices"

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
	findings := j.findings(c, version, on)
	if last := version.Readable.To; last != 0 && last < c.Minor {
		// The assumed minor refuses the files whole, so only an earlier one can see what else is wrong in them.
		// Of its warnings, only those about fields are news: the assumed minor gives the others as it sees fit.
		findings = append(findings, slices.DeleteFunc(j.findings(on(last), version, on), func(f Finding) bool {
			return !f.isRuleError() && f.Rule != "unknown-field"
		})...)
	}
	return findings
}

func (j *Judge) findings(c *effective.Component, version model.Version, on OnMinor) []Finding {
	findings := j.evaluate(c, j.triggered(c))
	if len(findings) == 0 {
		return nil
	}
	assumed := version.OutsideCatalog() && c.Etcd.Origin != model.EtcdStated
	if c.Name == catalog.Etcd {
		findings = j.confirmOnEtcd(findings, c, version)
	}
	if minors, doubt := otherMinors(version, c.Minor); len(minors) > 0 {
		// A warning can claim as much as an error. One that starts or ends with some release shows that on the first minor.
		j.confirm(findings, on, minors[:1], j.isBuiltInWarning, doubt)
		j.confirm(findings, on, minors, (*Finding).isRuleError, doubt)
	}
	if c.Caveat() == model.Conditional {
		j.confirm(findings, on, minorsWhere(func(catalog.Minor) bool { return true }), (*Finding).isRuleError, model.Doubt{Kind: model.NeedsMinorOfCondition})
	}
	for i := range findings {
		f := &findings[i]
		f.AddDoubt(beyondCatalog(f.dating, version))
		if assumed && f.Level() < rules.Error && f.Fix != nil && j.rules.Get(f.Rule).BuiltIn {
			f.AddDoubt(model.Doubt{Kind: model.AdviceForAssumedMinor, Detail: c.Minor.String()})
		}
		f.OfRange = version.Target.From != version.Target.To && f.Rule != UncheckedFile
	}
	return findings
}

// otherMinors lists those that a component may run on although it is checked on one, with the doubt of a fault that does not hold on them all.
func otherMinors(version model.Version, checked catalog.Minor) ([]catalog.Minor, model.Doubt) {
	switch evidence, readable := version.Unsettled, version.Readable; {
	case version.To < catalog.Oldest():
		return minorsWhere(func(m catalog.Minor) bool {
			return readable.IsZero() || readable.From <= m && m <= readable.To
		}), model.Doubt{Kind: model.NeedsAssumedMinor, Detail: checked.String()}
	case evidence == nil:
		return nil, model.Doubt{}
	default:
		doubt := model.Doubt{Kind: model.NeedsOneOfMinors, Detail: evidence.String()}
		if evidence.OfClient {
			doubt = model.Doubt{Kind: model.NeedsMinorOfClient, Detail: checked.String()}
		}
		return minorsWhere(func(m catalog.Minor) bool { return m != checked && evidence.Allows(m) }), doubt
	}
}

func minorsWhere(test func(catalog.Minor) bool) (minors []catalog.Minor) {
	for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
		if test(minor) {
			minors = append(minors, minor)
		}
	}
	return minors
}

// confirm gives a doubt to each finding that is at stake, unless it is as grave on all of some minors.
func (j *Judge) confirm(findings []Finding, on OnMinor, minors []catalog.Minor, atStake func(*Finding) bool, doubt model.Doubt) {
	for _, minor := range minors {
		var pending []string
		for i := range findings {
			if atStake(&findings[i]) {
				pending = append(pending, findings[i].Rule)
			}
		}
		if len(pending) == 0 {
			return
		}
		others := map[ID]Finding{}
		for _, other := range j.evaluateOnly(on(minor), pending...) {
			others[other.ID()] = other
		}
		for i := range findings {
			f := &findings[i]
			if other, holds := others[f.ID()]; atStake(f) && (!holds || other.Severity < f.Severity || other.Level() < f.Level()) {
				f.AddDoubt(doubt)
			}
		}
	}
}

func (f *Finding) isRuleError() bool { return f.Level() == rules.Error && f.Rule != UncheckedFile }

func (j *Judge) isBuiltInWarning(f *Finding) bool {
	return f.Level() == rules.Warning && f.Rule != UncheckedFile && j.rules.Get(f.Rule).BuiltIn
}
