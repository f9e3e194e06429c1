package pipeline

import (
	"context"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
	"github.com/kubevet/kubevet/engine/internal/render/projects"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// run is one check of a tree.
type run struct {
	ctx      context.Context
	options  Options
	judge    *judge.Judge
	versions *stated.Index
	edits    *edits
	projects []template.Project
}

// Run checks a tree. It fails only if the context ends.
func Run(ctx context.Context, options Options) (Result, error) {
	r := &run{ctx: ctx, options: options, judge: judge.New(ctx, options.Rules, options.Enabled), versions: stated.NewIndex(options.Tree)}
	var total partial
	scanned := r.sniff(&total)
	found := r.findProjects(scanned.relevant, &total)
	r.projects = found
	unowned := append(slices.DeleteFunc(slices.Clone(scanned.relevant), func(path string) bool {
		return slices.ContainsFunc(found, func(project template.Project) bool { return project.Owns(path) })
	}), scanned.code...)
	plain, byPath := r.read(unowned, &total)
	index := locate.New(options.Tree.Paths(), plain, r.load)
	index.Substitutes, index.Versions = r.substitutes(), r.versions

	for _, part := range parallel.Map(found, func(project template.Project) partial { return r.checkProject(project, index) }) {
		total.add(part)
	}
	built := r.buildOverlays(scanned, byPath, &total)
	rest := &fileSet{contents: plain, index: index, wants: r.selected, progress: options.Progress}
	total.add(r.checkOverlays(built, unowned, byPath, rest))
	rest.readElsewhere = setOf(total.named)
	total.add(r.checkFileSet(rest, total.groups))
	r.reportOverlayFaults(built.Faults, &total)
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return total.result(options.Tree), nil
}

func (r *run) findProjects(relevant []string, total *partial) (found []template.Project) {
	if len(relevant) > 0 {
		defer total.recoverAt(relevant[0])
	}
	return projects.Find(templateTree{Tree: r.options.Tree, relevant: relevant}, r.options.Vars)
}

// templateTree is the tree, with the files that looked relevant.
type templateTree struct {
	Tree
	relevant []string
}

func (templateTree) Signs() *signs.Filter { return all.FrontEnds().Filter }

func (t templateTree) Relevant(path string) bool {
	_, found := slices.BinarySearch(t.relevant, path)
	return found
}

func (r *run) observe(c *effective.Component) {
	if r.options.Observe != nil {
		r.options.Observe(c)
	}
}

func (r *run) selected(path string) bool {
	return r.options.Selected == nil || r.options.Selected(path)
}

// chosenVersion returns the version that the user set for a path, or the zero Version.
func (r *run) chosenVersion(path string) model.Version {
	if r.options.Target != nil {
		if target := r.options.Target(path); !target.IsZero() {
			return model.ChosenVersion(target)
		}
	}
	return model.Version{}
}
