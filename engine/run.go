package engine

import (
	"context"
	"io/fs"
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/rules"
)

// run is a setup with the tree that it is applied to.
type run struct {
	*setup
	tree *tree.Tree
	// named holds the selected files and folders, and is nil if all are.
	named map[string]bool
}

func newRun(fsys fs.FS, o Options) (*run, error) {
	s, err := newSetup(fsys, o)
	if err != nil {
		return nil, err
	}
	r := &run{setup: s}
	named := make([]string, len(o.Paths))
	for i, name := range o.Paths {
		named[i] = path.Clean(name)
	}
	if o.Progress != nil {
		o.Progress("listing files", 0, 0)
	}
	if r.tree, err = tree.Open(fsys, tree.Options{Exclude: slices.Concat(s.settings.Exclude, o.Exclude), Named: named}); err != nil {
		return nil, err
	}
	if len(named) > 0 && !slices.Contains(named, ".") {
		r.named = map[string]bool{}
		for _, name := range named {
			r.named[name], r.named[r.tree.Resolve(name)] = true, true
		}
	}
	return r, nil
}

// checkOptions gives the options that the user's choices come to.
func (r *run) checkOptions() pipeline.Options {
	o := pipeline.Options{
		Tree: r.tree, Rules: r.rules, Target: r.target, Declared: r.settings.Version, Vars: r.vars, Progress: r.options.Progress,
		Enabled: func(rule *rules.Rule, _ string) bool { return r.settings.OnAnywhere(rule.ID, rule.Profile) },
	}
	if r.settings.HasHints() {
		o.Hint = r.settings.Hint
	}
	if r.named != nil {
		o.Selected, o.Named = r.selected, r.namesSample
	}
	return o
}

// check runs the stages, and adds what only the tree and the options show.
func (r *run) check(ctx context.Context, o pipeline.Options) (pipeline.Result, error) {
	result, err := pipeline.Run(ctx, o)
	if err != nil {
		return result, err
	}
	r.doubtSamples(result.Findings)
	for _, problem := range r.tree.Problems() {
		if r.selected(problem.Path) {
			level := rules.Warning
			if problem.Limit {
				level = rules.Error
			}
			result.Findings = append(result.Findings, judge.Finding{
				Rule: UncheckedFile, Severity: level, Span: source.Span{File: source.NewFile(problem.Path, nil)},
				Message: "This folder was not checked: " + problem.Reason + ".",
			})
		}
	}
	result.Notices = slices.Concat(result.Notices, r.passedOver(result), r.unreadSettings(), r.ignoredFiles(result), r.strayDrafts())
	return result, nil
}

func (r *run) selected(file string) bool {
	if r.named == nil || r.named[r.tree.Resolve(file)] {
		return true
	}
	for ; file != "." && file != "/"; file = path.Dir(file) {
		if r.named[file] {
			return true
		}
	}
	return false
}
