package check

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/effective"
	"github.com/kubevet/kubevet/engine/internal/extract"
	"github.com/kubevet/kubevet/engine/internal/fragment"
	"github.com/kubevet/kubevet/engine/internal/locate"
	"github.com/kubevet/kubevet/engine/internal/parallel"
	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/engine/internal/template"
	"github.com/kubevet/kubevet/rules"
)

// checkProject checks what a project's templates produce, on each minor of its target.
func (r *run) checkProject(project template.Project, index *locate.Index) (total tally) {
	if !r.touches(project) || r.ctx.Err() != nil {
		return total
	}
	defer total.guard(wholeFile(project.Dir()))
	version := statedVersion(project.Version())
	if !version.IsZero() {
		total.stated = append(total.stated, version.From)
	}
	if target := r.target(project.Dir()); !target.IsZero() {
		version = userVersion(target)
	}
	minors := version.Nearest()
	for minor := minors.From; minor <= minors.To; minor++ {
		one := version
		if !version.assumed() {
			one.Range = Range{From: minor, To: minor}
		}
		part := r.checkRendering(project.Render(minor), one, index)
		if minor > minors.From {
			part.components, part.subjects = 0, nil
		}
		total.add(part)
	}
	if total.components > 0 && !version.IsZero() && !version.Known() {
		total.notices = append(total.notices, version.notice())
	}
	return total
}

// touches reports whether any selected file could bear on a project.
func (r *run) touches(project template.Project) bool {
	if r.Selected == nil || slices.ContainsFunc(r.Vars.Files, func(file *source.File) bool { return r.Selected(file.Path) }) {
		return true
	}
	dir := path.Clean(project.Dir())
	return slices.ContainsFunc(r.Tree.Paths(), func(file string) bool {
		return (dir == "." || strings.HasPrefix(file, dir+"/") || project.Owns(file)) && r.Selected(file)
	})
}

// product is an output with the fragments in it.
type product struct {
	template.Output
	set fragment.Set
}

func produce(output template.Output) product {
	place := fragment.Place{Path: output.Template, Name: output.Name, Machine: output.Machine, Install: output.Install, Component: output.Component}
	return product{Output: output, set: extract.Rendered(place, output.Text)}
}

// staging is the checking of one rendering.
type staging struct {
	*run
	version  Version
	index    *locate.Index
	baseline []product
	// judged holds the digests of the baseline's components, which variants need not judge again.
	judged map[uint64]bool
}

// outcome is what one variant gave.
type outcome struct {
	tally
	// digests holds the digest of each of its components.
	digests map[*effective.Component]uint64
}

func (r *run) checkRendering(rendering template.Rendering, version Version, index *locate.Index) tally {
	s := &staging{run: r, version: version, index: index, baseline: parallel.Map(rendering.Baseline, produce)}
	base := s.check(s.baseline)
	s.judged = map[uint64]bool{}
	for _, digest := range base.digests {
		s.judged[digest] = true
	}
	var others tally
	for i, result := range parallel.Map(rendering.Variants, s.checkVariant) {
		if variant := rendering.Variants[i]; variant.Undecided {
			base.restrict(result, variant.Instead)
		}
		result.components, result.subjects = 0, nil
		others.add(result.tally)
	}
	for _, note := range rendering.Unchecked {
		if r.selected(note.Span.File.Path) {
			base.unchecked(note.Span, note.Message)
		}
	}
	inBaseline := map[identity]bool{}
	for _, finding := range base.findings {
		inBaseline[finding.identity()] = true
	}
	others.findings = slices.DeleteFunc(others.findings, func(finding found) bool { return inBaseline[finding.identity()] })
	base.add(others)
	return base.tally
}

func (s *staging) checkVariant(variant template.Variant) outcome {
	products := slices.DeleteFunc(slices.Clone(s.baseline), func(p product) bool {
		return slices.Contains(variant.Removed, p.ID) || slices.ContainsFunc(variant.Outputs, func(o template.Output) bool { return o.ID == p.ID })
	})
	for _, output := range variant.Outputs {
		products = append(products, produce(output))
	}
	result := s.check(products)
	for i := range result.findings {
		result.findings[i].when(variant.Condition)
	}
	return result
}

// check joins and judges the products that exist together.
func (s *staging) check(products []product) outcome {
	var set fragment.Set
	wanted := map[string]bool{}
	for _, p := range products {
		set.Add(p.set)
		if s.selected(p.Template) || slices.ContainsFunc(p.Reads, s.selected) {
			for _, file := range append(slices.Clip(p.Reads), p.Template) {
				wanted[file] = true
			}
		}
	}
	result := outcome{digests: map[*effective.Component]uint64{}}
	var lock sync.Mutex
	result.tally = scene{
		run: s.run, set: set, index: s.index.With(set), version: s.version,
		wanted: func(file *fragment.File) bool { return wanted[file.Path] || s.selected(file.Path) },
		fresh: func(c *effective.Component) bool {
			digest := c.Digest()
			lock.Lock()
			defer lock.Unlock()
			result.digests[c] = digest
			return !s.judged[digest]
		},
	}.check()
	for i := range result.findings {
		if condition := branchOf(&result.findings[i], products); condition != "" {
			result.findings[i].when(condition)
		}
	}
	return result
}

// branchOf returns the condition of an undecided branch that a finding lies in, if there is one.
func branchOf(finding *found, products []product) string {
	spans := []source.Span{finding.Span}
	for _, note := range finding.Related {
		spans = append(spans, note.Span)
	}
	for _, p := range products {
		for _, branch := range p.Condition {
			if slices.ContainsFunc(spans, func(span source.Span) bool {
				if branch.Span.IsZero() {
					return span.File.Path == p.Template
				}
				return span.File == branch.Span.File && branch.Span.Start <= span.Start && span.Start < branch.Span.End
			}) {
				return branch.Condition
			}
		}
	}
	return ""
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
		if digest, ok := o.digests[finding.subject]; !shared[finding.identity()] && (!ok || !same[digest]) && finding.Condition == "" {
			finding.when(condition)
		}
	}
}

// when makes a finding conditional, and so a warning at most.
func (f *found) when(condition string) {
	f.Condition, f.Level = condition, min(f.Level, rules.Warning)
}
