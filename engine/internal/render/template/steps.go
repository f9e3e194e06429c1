package template

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/step"
)

// Turn is when a file is written or changed.
type Turn struct {
	// Run names the playbook. The steps of two runs never meet.
	Run string
	// Order is its position in the run. It is zero if that is not known.
	Order int
	// Epoch counts the earlier steps that may have started a component.
	Epoch int
	// Unsure says that it may be skipped, so that it replaces no earlier file.
	Unsure bool
}

// AfterSteps returns the files as their steps leave them, in the baseline and in each variant. A step whose file is
// not in view gives the lines that it adds.
func (r Rendering) AfterSteps() Rendering {
	before, variants := r.Baseline, r.Variants
	r.Baseline, r.Variants = afterSteps(before), nil
	for _, variant := range variants {
		if variant.applySteps(before, r.Baseline) {
			r.Variants = append(r.Variants, variant)
		}
	}
	return r
}

// AfterSteps is [Rendering.AfterSteps] for a node that shows each of its variants as it finds it.
func (n Node) AfterSteps() Node {
	before, explore := n.Baseline, n.Explore
	n.Baseline = afterSteps(before)
	n.Explore = func(testsGuesses bool, found func(Variant)) Rendering {
		var variants []Variant
		r := explore(testsGuesses, func(variant Variant) {
			if variant.applySteps(before, n.Baseline) {
				variants = append(variants, variant)
				found(variant)
			}
		})
		r.Baseline, r.Variants = n.Baseline, variants
		return r
	}
	return n
}

// applySteps makes a variant of the baseline before its steps into one of the baseline after them, and reports whether it still differs.
func (v *Variant) applySteps(before, after []Output) bool {
	outputs := slices.DeleteFunc(slices.Clone(before), func(output Output) bool { return slices.Contains(v.Removed, output.ID) })
	for _, output := range v.Outputs {
		if at := slices.IndexFunc(outputs, func(old Output) bool { return old.ID == output.ID }); at >= 0 {
			outputs[at] = output
		} else {
			outputs = append(outputs, output)
		}
	}
	v.Outputs, v.Removed = nil, nil
	v.NoteChanges(after, afterSteps(outputs))
	return len(v.Outputs)+len(v.Removed) > 0
}

// disk is the files that some steps have left, in the order in which they were first written.
type disk struct {
	files []*Output
	// current holds the file that each run has at each path.
	current map[runPath]*Output
}

type runPath struct{ run, path string }

func afterSteps(outputs []Output) (left []Output) {
	outputs = slices.Clone(outputs)
	slices.SortStableFunc(outputs, func(a, b Output) int { return cmp.Compare(a.Turn.Order, b.Turn.Order) })
	d := disk{current: map[runPath]*Output{}}
	for _, output := range outputs {
		if !output.OnlySteps {
			d.write(&output)
		}
		for _, s := range output.Steps {
			d.apply(s, output)
		}
	}
	// One task may give the same file in several plays.
	type sameFile struct{ template, install, text string }
	seen := map[sameFile]bool{}
	for _, file := range d.files {
		if key := (sameFile{file.Template, file.Install, file.Text.String()}); !seen[key] || file.Turn.Order == 0 {
			seen[key], left = true, append(left, *file)
		}
	}
	return left
}

// write adds a file. It replaces an earlier one at its path, unless a component may have started in between.
func (d *disk) write(file *Output) {
	d.files = append(d.files, file)
	if file.Turn.Order == 0 {
		return
	}
	at := runPath{file.Turn.Run, cmp.Or(file.Install, file.Name)}
	if old := d.current[at]; old != nil && file.Install != "" && old.Turn.Epoch == file.Turn.Epoch && !file.Turn.Unsure && !file.isConditional() {
		d.files = slices.DeleteFunc(d.files, func(other *Output) bool { return other == old })
	}
	d.current[at] = file
}

func (o *Output) isConditional() bool {
	return slices.ContainsFunc(o.Branches, func(branch Branch) bool { return branch.Span.IsZero() })
}

// find returns the file at a path, which may be relative to a folder that is not known.
func (d *disk) find(run, name string) *Output {
	if file := d.current[runPath{run, path.Clean(name)}]; file != nil || strings.HasPrefix(name, "/") || source.StartsWithHole(name) {
		return file
	}
	for _, file := range slices.Backward(d.files) {
		if file.Turn.Run == run && !file.Added && strings.HasSuffix("/"+cmp.Or(file.Install, file.Name), "/"+path.Base(name)) {
			return file
		}
	}
	return nil
}

// apply runs one of an output's steps. What a script does to a file that is not in view is left to the reader of the script.
func (d *disk) apply(s step.Step, by Output) {
	d.blurAdded(s, by.Turn)
	file, edit := d.find(by.Turn.Run, s.Path.String()), s.Apply
	if s.From.Len() > 0 && !s.Conditional {
		// The copy stands for its original from here on.
		if file, edit = d.find(by.Turn.Run, s.From.String()), s.Copy; file != nil {
			d.current[runPath{by.Turn.Run, path.Clean(s.Path.String())}], s.Overwrites = file, false
		}
	}
	switch {
	case s.Overwrites && s.From.Len() == 0 && path.IsAbs(s.Path.String()) && !step.PrintedAt(s.Added()).IsZero():
		// Later tasks edit what a program has printed.
		by.ID, by.Install, by.Name, by.Text, by.Steps = by.ID+s.Path.String(), path.Clean(s.Path.String()), path.Base(s.Path.String()), s.Added(), nil
		d.write(&by)
	case file == nil && by.OnlySteps && s.Added().Len() > 0:
		by.Text, by.Added, by.Steps, by.OnlySteps = s.Added(), true, nil, false
		d.files = append(d.files, &by)
	case file == nil || s.Overwrites:
	case (by.isConditional() || by.OnlySteps && by.Turn.Unsure) && !step.PrintedAt(file.Text).IsZero():
		// Its condition probably asks what this release has printed.
		s.Conditional = true
		file.Text, file.Reads = s.Apply(file.Text), slices.Concat(file.Reads, by.Reads)
	default:
		file.Text, file.Reads = edit(file.Text), slices.Concat(file.Reads, by.Reads)
		file.Branches = slices.Clip(file.Branches)
		for _, branch := range by.Branches {
			branch.Span = branch.Span.Or(s.Span)
			file.Branches = append(file.Branches, branch)
		}
	}
}

// blurAdded makes unknown what a step changes in the lines that earlier ones have added to the same file.
func (d *disk) blurAdded(s step.Step, turn Turn) {
	if s.Overwrites || s.Appends() {
		return
	}
	for _, file := range d.files {
		if file.Added && file.Turn.Run == turn.Run && file.Turn.Epoch == turn.Epoch && file.Install == s.Path.String() {
			file.Text = s.ApplyToPart(file.Text)
		}
	}
}
