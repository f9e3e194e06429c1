package pipeline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/rules"
)

// renderingCheck checks one rendering: its baseline in full, and of each
// variant only the components that differ from the baseline's.
type renderingCheck struct {
	run  *run
	node template.Node
	// wantsAll says that every component is judged, whichever files it has.
	wantsAll bool
	// shared holds what the file sets of the baseline and the variants have in common.
	shared fileSet

	baseline []*rendered
	base     outcome
	// inputs and digests are those of the baseline's components.
	inputs  []*inputs
	digests map[uint64]bool

	// Variants often change a file in the same way, so each text is read once, and each set of changes is checked once.
	files    memo.Map[renderedKey, *rendered]
	serials  atomic.Int64
	outcomes memo.Map[string, outcome]
}

type renderedKey struct{ id, install, text string }

// outcome is what the baseline or one variant gave.
type outcome struct {
	total partial
	plans []*model.Plan
	// joined holds each wanted component, whether it was judged or not.
	joined map[model.LaunchID]digested
	// touched are the baseline's files that the variant changes or joins anew.
	touched []*rendered
	// changed are the files that the variant adds, or has in place of the baseline's.
	changed []*rendered
}

type digested struct {
	component *effective.Component
	digest    uint64
}

// finish checks the variants of the node's rendering, and returns all that was found.
func (c *renderingCheck) finish(rendering template.Rendering) partial {
	base := c.base
	c.shared.usesTarget = rendering.UsesTarget
	inBaseline := idsOf(base.total.findings)
	var others partial
	for i, result := range parallel.Map(rendering.Variants, c.checkVariant) {
		variant := rendering.Variants[i]
		if variant.Undecided {
			base.restrictToGuess(result, variant.Guess)
		}
		for _, finding := range result.total.findings {
			if variant.OnlyTestsGuess || inBaseline[finding.ID()] || variant.SetsOptional && c.lacksCompanion(&finding, rendering.Variants) {
				continue
			}
			// The rest of the cluster is as in the baseline, though the branch may be meant for all of it.
			if finding.Afar && len(variant.Condition) > 0 {
				continue
			}
			if len(finding.Condition) == 0 {
				finding.HoldsWhen(conditionIn(variant, &finding).And(branchOf(&finding, result.changed)))
			}
			others.report(finding)
		}
		result.total.findings, result.total.components, result.total.subjects = nil, 0, nil
		if base.total.components == 0 {
			// All the project's components lie in branches, so the variant with the most gives the count.
			others.components = max(others.components, len(result.joined))
		}
		others.add(result.total)
	}
	for _, note := range rendering.Unchecked {
		if c.run.selected(note.Span.File.Path) {
			others.report(judge.Unread(&note))
		}
	}
	c.nameHosts()
	others.consulted = rendering.Consulted()
	base.total.add(others)
	return base.total
}

func idsOf(findings []judge.Finding) map[judge.ID]bool {
	ids := make(map[judge.ID]bool, len(findings))
	for i := range findings {
		ids[findings[i].ID()] = true
	}
	return ids
}

// lacksCompanion reports whether a finding blames an absent flag that another optional setting writes.
// Whoever gives one of two settings that need each other is meant to give both.
func (c *renderingCheck) lacksCompanion(finding *judge.Finding, variants []template.Variant) bool {
	return finding.Subject != nil && slices.ContainsFunc(finding.Settings, func(setting string) bool {
		name, isFlag := strings.CutPrefix(setting, "--")
		if !isFlag || slices.ContainsFunc(finding.Subject.Files, func(file *model.File) bool { return strings.Contains(file.Text.String(), name) }) {
			return false
		}
		writes := func(output template.Output) bool { return strings.Contains(output.Text.String(), name) }
		inBaseline := slices.ContainsFunc(c.baseline, func(f *rendered) bool { return writes(f.Output) })
		return !inBaseline && slices.ContainsFunc(variants, func(v template.Variant) bool { return v.SetsOptional && slices.ContainsFunc(v.Outputs, writes) })
	})
}

// checkBaselines checks those of some nodes, whose components see each other. Each node has the file set at its position.
func (r *run) checkBaselines(nodes []template.Node, shared []fileSet, wantsAll bool) (checks []*renderingCheck, groups []*group) {
	type arranged struct {
		*renderingCheck
		groups []*group
		check  func(*census) outcome
	}
	for i, node := range nodes {
		checks = append(checks, &renderingCheck{run: r, node: node, shared: shared[i], wantsAll: wantsAll})
	}
	all := parallel.Map(checks, func(c *renderingCheck) arranged {
		c.baseline = parallel.Map(c.node.Baseline, r.readOutput)
		own, check := c.arrange(c.baseline, c.baseline)
		return arranged{c, own, check}
	})
	for _, a := range all {
		groups = append(groups, a.groups...)
	}
	clusters := newCensus(groups)
	return parallel.Map(all, func(a arranged) *renderingCheck {
		// A rival comes with the census of the node that it stands in for.
		a.shared.census = cmp.Or(a.shared.census, clusters)
		a.takeBaseline(a.check(a.shared.census))
		return a.renderingCheck
	}), groups
}

func (c *renderingCheck) takeBaseline(base outcome) {
	for i := range base.total.findings {
		if condition := branchOf(&base.total.findings[i], c.baseline); len(condition) > 0 {
			base.total.findings[i].HoldsWhen(condition)
		}
	}
	c.digests, c.shared.readElsewhere = map[uint64]bool{}, setOf(base.total.named)
	for _, joined := range base.joined {
		c.digests[joined.digest] = true
	}
	c.base, c.inputs = base, inputsOf(base.plans, base.joined)
}

func (c *renderingCheck) checkVariant(variant template.Variant) outcome {
	var changed, kept, gone []*rendered
	// The key lists the changes, other than to files in which the front ends found nothing.
	key := slices.Clone(variant.Removed)
	for _, output := range variant.Outputs {
		f := c.files.Get(renderedKey{output.ID, output.Install, output.Text.String()}, func() *rendered {
			f := c.run.readOutput(output)
			f.serial = c.serials.Add(1)
			return f
		})
		if changed = append(changed, f); len(f.contents.Files) > 0 {
			key = append(key, "+"+strconv.FormatInt(f.serial, 10))
		}
	}
	for _, f := range c.baseline {
		if !slices.Contains(variant.Removed, f.ID) && !slices.ContainsFunc(changed, func(other *rendered) bool { return other.ID == f.ID }) {
			kept = append(kept, f)
		} else if gone = append(gone, f); len(f.contents.Files) > 0 {
			key = append(key, f.ID)
		}
	}
	return c.outcomes.Get(strings.Join(key, "\n"), func() outcome {
		again := affected(c.inputs, kept, gone, changed)
		_, check := c.arrange(slices.Concat(kept, changed), slices.Concat(again, changed))
		result := check(c.shared.census)
		result.touched, result.changed, result.plans = slices.Concat(again, gone), changed, nil
		for id, joined := range result.joined {
			// There may be hundreds of variants, and only the digests are needed from here on.
			result.joined[id] = digested{digest: joined.digest}
		}
		return result
	})
}

// arrange returns the groups of some of the files that exist together, and the function that joins and judges them. They can name any of the others.
func (c *renderingCheck) arrange(existing, examined []*rendered) ([]*group, func(*census) outcome) {
	var all model.Set
	wanted := map[string]bool{}
	for _, f := range existing {
		all.Add(f.contents)
		if c.wantsAll || c.run.selected(f.Template) || slices.ContainsFunc(f.Reads, c.run.selected) {
			for _, file := range append(slices.Clip(f.Reads), f.Template) {
				wanted[file] = true
			}
		}
	}
	files := c.shared
	for _, f := range examined {
		files.contents.Add(f.contents)
	}
	result := outcome{joined: map[model.LaunchID]digested{}}
	var lock sync.Mutex
	files.index = files.index.With(all)
	files.wants = func(path string) bool { return wanted[path] || c.run.selected(path) }
	files.isNew = func(component *effective.Component) bool {
		digest := component.Digest()
		lock.Lock()
		defer lock.Unlock()
		result.joined[component.ID] = digested{component, digest}
		return !c.digests[digest]
	}
	check := c.run.arrange(&files)
	return files.groups, func(clusters *census) outcome {
		result.total = check(clusters)
		result.plans = files.contents.Plans
		for _, f := range examined {
			if wanted[f.Template] {
				result.total.findings = append(result.total.findings, f.hazards()...)
			}
		}
		return result
	}
}

// restrictToGuess makes the baseline's guess the condition of the findings that an equally likely variant lacks.
func (o outcome) restrictToGuess(variant outcome, guess model.Condition) {
	own := idsOf(o.total.findings)
	if slices.ContainsFunc(variant.total.findings, func(f judge.Finding) bool {
		return f.Rule == judge.SyntaxError && f.Severity == rules.Error && !own[f.ID()]
	}) {
		// A variant that does not parse mends nothing.
		return
	}
	same := map[uint64]bool{}
	for _, joined := range variant.joined {
		same[joined.digest] = true
	}
	shared := idsOf(variant.total.findings)
	for i := range o.total.findings {
		finding := &o.total.findings[i]
		if len(finding.Condition) > 0 || shared[finding.ID()] || finding.Subject != nil && same[o.joined[finding.Subject.ID].digest] {
			continue
		}
		if slices.ContainsFunc(variant.touched, func(f *rendered) bool { return f.underlies(finding) }) {
			finding.HoldsWhen(guess)
		}
	}
}
