package engine

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/fix"
	"github.com/kubevet/kubevet/engine/internal/change/upgrade"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
)

// ChangedDefault is the rule of the findings that tell of a new default in a [Plan].
const ChangedDefault = upgrade.ChangedDefault

// Plan is what [Upgrade] found.
type Plan struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Current holds what is wrong today, before any step.
	Current []Entry `json:"current"`
	// Steps has one for each minor after From.
	Steps []Step `json:"steps"`
	// Result holds the findings of all the entries, and counts them.
	Result *Result `json:"-"`
}

// Step is what one minor brings.
type Step struct {
	KubeVersion string `json:"kubeVersion"`
	// Entries are in order of path and position. Errors stop a component, and
	// those of [ChangedDefault] tell of defaults. The others are deprecations and the like.
	Entries []Entry `json:"entries"`
}

// Entry is a finding, with when to mend it.
type Entry struct {
	Finding
	// SafeNow says that it can be mended before the upgrade starts, with no effect on what
	// runs today. If not, the edit changes today's behaviour, or kubevet has no edit to try.
	SafeNow bool `json:"safeNow"`
}

// Upgrade checks the files on each minor up to a later one, such as "1.34". It
// starts from [Options.KubeVersion], the settings' version or the one that the
// files state, and fails if there is none.
func Upgrade(ctx context.Context, fsys fs.FS, o Options, to string) (*Plan, error) {
	last, err := catalog.ParseRange(to)
	if err != nil {
		return nil, err
	}
	if last.From != last.To || !last.Known() {
		return nil, fmt.Errorf("an upgrade ends at one minor from %s to %s, and not at %s", catalog.Oldest(), catalog.Newest(), last)
	}
	r, err := newRun(fsys, o)
	if err != nil {
		return nil, err
	}
	route, err := upgrade.Plan(r.tree, func(change func(*pipeline.Options)) fix.Checker {
		options := r.checkOptions()
		change(&options)
		return r.checker(ctx, options)
	}, r.target, last.To)
	if err != nil {
		return nil, err
	}
	found := r.result(route.Result)
	found.plan(route.Survey)
	plan := &Plan{From: route.From.String(), To: last.String(), Current: []Entry{}, Steps: []Step{}, Result: found.Result}
	for minor := route.From + 1; minor <= last.To; minor++ {
		plan.Steps = append(plan.Steps, Step{KubeVersion: minor.String(), Entries: []Entry{}})
	}
	for i, finding := range found.Findings {
		if note := route.Note(found.raw[i]); note.Step == 0 {
			plan.Current = append(plan.Current, Entry{Finding: finding, SafeNow: finding.Fix != nil && finding.Fix.Safe})
		} else {
			if note.ByHand != nil {
				finding.NotFixed = found.presenter.text(note.ByHand.Error(), filesOf(found.raw[i])...)
			}
			step := &plan.Steps[note.Step-route.From-1]
			step.Entries = append(step.Entries, Entry{Finding: finding, SafeNow: note.Now})
		}
	}
	return plan, nil
}
