package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// staging is the checking of one rendering: its baseline in full, and of each
// variant only the components that differ from the baseline's.
type staging struct {
	*run
	project *Project
	version Version
	// pinned says that the rendered files cannot be asked for the version, since they got it from the target.
	pinned bool
	index  *locate.Index

	baseline []*product
	// components and judged hold the baseline's components, by themselves and by their digests.
	components []*effective.Component
	judged     map[uint64]bool
	claimed    claims

	// Variants often change a file in the same way.
	products memo.Map[productKey, *product]
	outcomes memo.Map[string, outcome]
}

type productKey struct{ id, install, text string }

// outcome is what one variant gave.
type outcome struct {
	tally
	// digests holds the digest of each component that was joined.
	digests map[*effective.Component]uint64
	// touched are the baseline's products that the variant changes or joins anew.
	touched []*product
	// fresh are the products that the variant has in their place.
	fresh []*product
}

func (r *run) checkRendering(project *Project, rendering template.Rendering, version Version, index *locate.Index) tally {
	s := &staging{run: r, project: project, version: version, pinned: rendering.UsesTarget, index: index, baseline: parallel.Map(rendering.Baseline, produce)}
	base := s.checkBaseline()
	inBaseline := map[identity]bool{}
	for _, finding := range base.findings {
		inBaseline[finding.identity()] = true
	}
	var others tally
	for i, result := range parallel.Map(rendering.Variants, s.checkVariant) {
		variant := rendering.Variants[i]
		if variant.Undecided {
			base.restrict(result, variant.Instead)
		}
		for _, finding := range result.findings {
			if !variant.Witness && !inBaseline[finding.identity()] && (!variant.Gives || !s.lacksCompanion(&finding, rendering.Variants)) {
				finding.when(cmp.Or(finding.Condition, both(variant.Condition, branchOf(&finding, result.fresh))))
				others.findings = append(others.findings, finding)
			}
		}
		result.findings, result.components, result.subjects = nil, 0, nil
		if base.components == 0 && len(result.digests) > 0 {
			// Whatever is checked here lies in a branch.
			others.components = max(others.components, len(result.digests))
		}
		others.add(result.tally)
	}
	for _, note := range rendering.Unchecked {
		if r.selected(note.Span.File.Path) {
			base.broken(&note)
		}
	}
	base.add(others)
	return base.tally
}

// lacksCompanion reports whether a finding blames a flag that is absent, and that another variant only has to give.
func (s *staging) lacksCompanion(finding *found, variants []template.Variant) bool {
	return finding.subject != nil && slices.ContainsFunc(finding.Settings, func(setting string) bool {
		name, isFlag := strings.CutPrefix(setting, "--")
		if !isFlag || slices.ContainsFunc(finding.subject.Files, func(file *model.File) bool { return strings.Contains(file.Text.String(), name) }) {
			return false
		}
		writes := func(output template.Output) bool { return strings.Contains(output.Text.String(), name) }
		inBaseline := slices.ContainsFunc(s.baseline, func(p *product) bool { return writes(p.Output) })
		return !inBaseline && slices.ContainsFunc(variants, func(v template.Variant) bool { return v.Gives && slices.ContainsFunc(v.Outputs, writes) })
	})
}

func (s *staging) checkBaseline() outcome {
	base := s.check(s.baseline, s.baseline)
	for i := range base.findings {
		if condition := branchOf(&base.findings[i], s.baseline); condition != "" {
			base.findings[i].when(condition)
		}
	}
	s.judged, s.claimed = map[uint64]bool{}, claims{}
	s.claimed.add(base.named...)
	for c, digest := range base.digests {
		s.components = append(s.components, c)
		s.judged[digest] = true
	}
	return base
}

func (s *staging) checkVariant(variant template.Variant) outcome {
	var fresh, kept, gone []*product
	// Outputs without fragments make no difference.
	key := slices.Clone(variant.Removed)
	for _, output := range variant.Outputs {
		p := s.products.Get(productKey{output.ID, output.Install, output.Text.String()}, func() *product { return produce(output) })
		if len(p.set.Files) > 0 {
			key = append(key, fmt.Sprintf("%p", p))
		}
		fresh = append(fresh, p)
	}
	for _, p := range s.baseline {
		if slices.Contains(variant.Removed, p.ID) || slices.ContainsFunc(fresh, func(other *product) bool { return other.ID == p.ID }) {
			if gone = append(gone, p); len(p.set.Files) > 0 {
				key = append(key, p.ID)
			}
		} else {
			kept = append(kept, p)
		}
	}
	return s.outcomes.Get(strings.Join(key, "\n"), func() outcome {
		affected := s.affected(kept, gone, fresh)
		result := s.check(slices.Concat(kept, fresh), slices.Concat(affected, fresh))
		result.touched, result.fresh = slices.Concat(affected, gone), fresh
		return result
	})
}

// affected returns the kept products whose components may change when some products make way for fresh ones.
func (s *staging) affected(kept, gone, fresh []*product) []*product {
	stale := map[*model.File]bool{}
	for _, c := range s.components {
		if slices.ContainsFunc(gone, func(p *product) bool { return overlap(p.set.Files, c.Files) }) {
			for _, file := range c.Launch.Files {
				stale[file] = true
			}
		}
	}
	isStale := func(p *product) bool {
		return slices.ContainsFunc(p.set.Files, func(file *model.File) bool { return stale[file] })
	}
	// Any component may have named a file that was not there before.
	added := slices.ContainsFunc(fresh, func(p *product) bool {
		return p.hasFormat(model.Documents) && !slices.ContainsFunc(gone, func(old *product) bool { return old.ID == p.ID && old.Install == p.Install })
	})
	// The components of a machine are each other's peers, so they are joined all together or not at all.
	machine := added || slices.ContainsFunc(slices.Concat(gone, fresh), (*product).launches) ||
		slices.ContainsFunc(kept, func(p *product) bool { return p.launches() && isStale(p) })
	return slices.DeleteFunc(slices.Clone(kept), func(p *product) bool {
		return !isStale(p) && (!machine || !p.launches()) && (!added || len(p.set.Plans) == 0)
	})
}

func overlap(a, b []*model.File) bool {
	return slices.ContainsFunc(a, func(file *model.File) bool { return slices.Contains(b, file) })
}

// check joins and judges some of the products that exist together.
func (s *staging) check(existing, examined []*product) outcome {
	var all, set model.Set
	wanted := map[string]bool{}
	for _, p := range existing {
		all.Add(p.set)
		if s.selected(p.Template) || slices.ContainsFunc(p.Reads, s.selected) {
			for _, file := range append(slices.Clip(p.Reads), p.Template) {
				wanted[file] = true
			}
		}
	}
	for _, p := range examined {
		set.Add(p.set)
	}
	result := outcome{digests: map[*effective.Component]uint64{}}
	var lock sync.Mutex
	result.tally = scene{
		run: s.run, project: s.project, set: set, index: s.index.With(all), claimed: s.claimed, version: s.version, pinned: s.pinned,
		wanted: func(file *model.File) bool { return wanted[file.Path] || s.selected(file.Path) },
		fresh: func(c *effective.Component) bool {
			digest := c.Digest()
			lock.Lock()
			defer lock.Unlock()
			result.digests[c] = digest
			return !s.judged[digest]
		},
	}.check()
	for _, p := range examined {
		if wanted[p.Template] {
			result.findings = append(result.findings, p.hazards()...)
		}
	}
	return result
}

// restrict gives a condition to the baseline's findings that an equally likely variant lacks.
func (o outcome) restrict(variant outcome, condition string) {
	same := map[uint64]bool{}
	for _, digest := range variant.digests {
		same[digest] = true
	}
	shared := map[identity]bool{}
	for _, finding := range variant.findings {
		shared[finding.identity()] = true
	}
	for i := range o.findings {
		finding := &o.findings[i]
		if finding.Condition != "" || shared[finding.identity()] || finding.subject != nil && same[o.digests[finding.subject]] {
			continue
		}
		if slices.ContainsFunc(variant.touched, func(p *product) bool { return p.underlies(finding) }) {
			finding.when(condition)
		}
	}
}
