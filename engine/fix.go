package engine

import (
	"context"
	"io/fs"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/fix"
	"github.com/kubevet/kubevet/engine/internal/input/workspace"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/rules"
)

// Remedy is the change to files that mends one finding.
type Remedy struct {
	// Safe says that it changes what no cluster, node or other program does, so that [Fix] makes it unasked.
	Safe bool `json:"safe"`
	// Edits are in order of path and position, and do not overlap. They are left
	// out if their text would show a secret.
	Edits []Edit `json:"edits,omitempty"`
}

// Edit replaces a stretch of a file, which may be empty.
type Edit struct {
	Location Location `json:"location"`
	// Text is not escaped.
	Text string `json:"text"`
}

// Fixes is what [Fix] worked out.
type Fixes struct {
	// Before and After are what [Check] finds in the files as they are, and once they are replaced.
	Before, After *Result
	// Files are to be written in this order, so that a value is in its new place before it leaves the old.
	Files []FixedFile
}

// FixedFile is the new content of a file. Nothing in it is masked or escaped.
type FixedFile struct {
	Path     string
	Old, New []byte
	// Rules holds the rule of each fix that was made in it.
	Rules []string
	// SecretLines are the lines of Old that hold a secret, and DoubtfulLines those that may.
	// They count from 1, and are given with [Options.ForPatch].
	SecretLines, DoubtfulLines []int
}

// Fix works out the files in which the findings of [Check] are mended, as far as
// their rules have safe fixes, or any fixes if unsafe is set. It writes nothing.
//
// Each fix is checked, and left out if it would bring an error or change another
// setting. Fixing the new files again changes nothing.
func Fix(ctx context.Context, fsys fs.FS, o Options, unsafe bool) (*Fixes, error) {
	r, err := newRun(fsys, o)
	if err != nil {
		return nil, err
	}
	start, outcome, err := r.fix(ctx, r.checkOptions(), unsafe)
	if err != nil {
		return nil, err
	}
	before, after := r.result(start.Result), r.result(outcome.Result)
	before.plan(start.Survey)
	before.withdraw(outcome)
	after.plan(outcome.Survey)
	after.withdraw(outcome)
	after.explain(outcome)
	fixes := &Fixes{Before: before.Result, After: after.Result}
	for _, file := range outcome.Files {
		fixed := FixedFile{Path: file.Old.Path, Old: file.Old.Bytes(), New: file.New.Bytes(), Rules: file.Rules}
		if o.ForPatch {
			fixed.SecretLines, fixed.DoubtfulLines = before.presenter.privateLines(file.Old)
		}
		fixes.Files = append(fixes.Files, fixed)
	}
	return fixes, nil
}

func (r *run) fix(ctx context.Context, o pipeline.Options, unsafe bool) (*fix.State, *fix.Outcome, error) {
	start, err := fix.Start(r.tree, r.checker(ctx, o))
	if err != nil {
		return nil, nil, err
	}
	options := fix.Options{Unsafe: unsafe, Wanted: func(raw pipeline.Result) []judge.Finding { return r.result(raw).raw }}
	if r.options.ForPatch {
		options.Objection = r.newPresenter(start.Result, start.Result.Findings).objectToPatch
	}
	outcome, err := fix.Run(start, options)
	return start, outcome, err
}

// Write replaces files of the workspace, each at once and with its mode kept.
// It writes none if one is no longer as it was read, or cannot be written, or if the context ends first.
func (w *Workspace) Write(ctx context.Context, files []FixedFile) error {
	replacements := make([]workspace.Replacement, len(files))
	for i, file := range files {
		replacements[i] = workspace.Replacement{Path: file.Path, Old: file.Old, New: file.New}
	}
	return workspace.Replace(ctx, w.Root, replacements)
}

// checker checks drafts of the tree.
func (r *run) checker(ctx context.Context, o pipeline.Options) fix.Checker {
	return func(draft pipeline.Tree, observe func(*effective.Component)) (pipeline.Result, error) {
		o.Tree, o.Observe = draft, observe
		return r.check(ctx, o)
	}
}

// reportWithFixes presents a check's findings, each with the remedy that [Fix] would try.
// Most can be judged as they stand. For the others, the components that have them are fixed in memory.
func (r *run) reportWithFixes(ctx context.Context, raw pipeline.Result, survey *fix.Survey) (*Result, error) {
	found := r.result(raw)
	errorsIn := map[*source.File][]source.Span{}
	for _, f := range raw.Findings {
		if f.Level() == rules.Error {
			errorsIn[f.Span.File] = append(errorsIn[f.Span.File], f.Span)
		}
	}
	untried := map[string]bool{}
	for i, change := range found.plan(survey) {
		if change != nil && change.NeedsTrial(errorsIn) && change.Safe() {
			untried[found.raw[i].Subject.Launch.From.Path] = true
		}
	}
	if len(untried) == 0 {
		return found.Result, nil
	}
	o := r.checkOptions()
	o.Selected, o.Progress = func(path string) bool { return untried[path] }, nil
	_, outcome, err := r.fix(ctx, o, false)
	if err != nil {
		return nil, err
	}
	found.withdraw(outcome)
	return found.Result, nil
}

// plan gives each finding its remedy, and returns the changes. That of a finding without one is nil.
func (r reported) plan(survey *fix.Survey) []*fix.Change {
	changes := make([]*fix.Change, len(r.raw))
	for i, raw := range r.raw {
		if raw.Fix == nil {
			continue
		}
		if change, err := survey.Plan(raw); err == nil {
			changes[i], r.Findings[i].Fix = change, r.presenter.remedy(change)
		}
	}
	return changes
}

// withdraw takes their remedies from the findings whose fixes turned out to do harm.
func (r reported) withdraw(outcome *fix.Outcome) {
	for i, raw := range r.raw {
		if refusal := outcome.Refusal(raw); refusal != nil && !fix.IsRisk(refusal) {
			r.Findings[i].Fix = nil
		}
	}
}

// explain tells each finding that had to be left why.
func (r reported) explain(outcome *fix.Outcome) {
	for i, raw := range r.raw {
		if refusal := outcome.Refusal(raw); refusal != nil {
			r.Findings[i].NotFixed = r.presenter.text(refusal.Error(), filesOf(raw)...)
		}
	}
}

func (p *presenter) remedy(change *fix.Change) *Remedy {
	remedy := &Remedy{Safe: change.Safe()}
	for _, splice := range change.Splices {
		file := splice.Span.File
		if p.writesSecret(change, splice.Text) {
			return &Remedy{Safe: remedy.Safe}
		}
		l := Location{Path: file.Path}
		l.Line, l.Column = p.excerpts.Position(file, splice.Span.Start)
		l.EndLine, l.EndColumn = p.excerpts.Position(file, splice.Span.End)
		remedy.Edits = append(remedy.Edits, Edit{Location: l, Text: splice.Text})
	}
	return remedy
}
