package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Result is what a run found. Its lists are in a fixed order.
type Result struct {
	Findings []judge.Finding
	// Files are the selected files that were recognised, and those joined to them.
	Files []*source.File
	// Consulted are the files that templates took values or text from.
	Consulted []*source.File
	// Components counts the components that were checked.
	Components int
	// Subjects are those components, if [Options.Inspect] is set. A template gives its baseline's.
	Subjects []Subject
	// Notices say which versions were assumed, each in a sentence.
	Notices []string
	// Panicked says that a [judge.UncheckedFile] finding stands for a bug in kubevet.
	Panicked bool
}

// Subject is a component that was checked.
type Subject struct {
	// Component is its configuration on the first minor that it was checked on.
	Component *effective.Component
	Version   model.Version
	// Home is the file that defines its cluster, if templates give it for one. The user's version for that path is its own.
	Home string
}

// partial is what a part of a run adds to the [Result]. Its lists may have repeats.
type partial struct {
	findings         []judge.Finding
	files, consulted []string
	components       int
	subjects         []Subject
	notices          []string
	panicked         bool
	// named are the files that the settings of its components name, selected or not.
	named []*model.File
	// groups are those of the projects' nodes, which the plain files may share a cluster with.
	groups []*group
}

func (p *partial) add(other partial) {
	p.findings = append(p.findings, other.findings...)
	p.files = append(p.files, other.files...)
	p.consulted = append(p.consulted, other.consulted...)
	p.components += other.components
	p.subjects = append(p.subjects, other.subjects...)
	p.notices = append(p.notices, other.notices...)
	p.panicked = p.panicked || other.panicked
	p.named = append(p.named, other.named...)
	p.groups = append(p.groups, other.groups...)
}

func (p *partial) report(finding judge.Finding) { p.findings = append(p.findings, finding) }

// recoverAt, when deferred, turns a panic into a finding about a file, so that the rest of the tree is still checked.
func (p *partial) recoverAt(path string) {
	if cause := recover(); cause != nil {
		p.report(judge.Unchecked(judge.WholeFile(path), fmt.Sprintf("kubevet failed on it, which is a bug (%v)", cause)))
		p.panicked = true
	}
}

// noteVersion says which minor stands in for a version that is not wholly in the catalog.
func (p *partial) noteVersion(v model.Version) {
	switch {
	case v.IsZero():
		p.notices = append(p.notices, fmt.Sprintf("Where no Kubernetes version is stated, %s is assumed; set one with --kube-version.", v.Nearest()))
	case v.Unsettled != nil && !v.Unsettled.OfClient:
		p.notices = append(p.notices, fmt.Sprintf("Some files may be for %s, so only a fault on all of these is an error; kubevet show says where each is stated.", strings.Replace(v.Unsettled.String(), " and ", " or ", 1)))
	case !v.Known():
		p.notices = append(p.notices, fmt.Sprintf("The catalog covers %s to %s, so %s is checked as %s.", catalog.Oldest(), catalog.Newest(), v.Range, v.Nearest()))
	}
}

func (p *partial) result(tree Tree) Result {
	slices.SortStableFunc(p.subjects, func(a, b Subject) int { return cmp.Compare(a.Component.ID.Path, b.Component.ID.Path) })
	return Result{
		Findings:   judge.Merge(p.findings),
		Files:      readable(tree, p.files),
		Consulted:  readable(tree, p.consulted),
		Components: p.components,
		Subjects:   p.subjects,
		Notices:    distinct(p.notices),
		Panicked:   p.panicked,
	}
}

// readable returns the files at some paths, each once and in order.
func readable(tree Tree, paths []string) []*source.File {
	var files []*source.File
	for _, path := range distinct(paths) {
		if file, err := tree.Read(path); err == nil {
			files = append(files, file)
		}
	}
	return files
}

func distinct[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

func setOf[T comparable](items []T) map[T]bool {
	set := map[T]bool{}
	for _, item := range items {
		set[item] = true
	}
	return set
}
