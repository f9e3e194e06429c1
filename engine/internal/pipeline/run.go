package pipeline

import (
	"context"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/projects"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/rules"
)

// run is one check of a tree.
type run struct {
	Options
	ctx context.Context
}

// Run checks a tree. It fails only if the context ends.
func Run(ctx context.Context, options Options) (Result, error) {
	r := &run{Options: options, ctx: ctx}
	var total tally
	relevant := r.sniff(&total)
	found := r.findProjects(relevant, &total)
	plain := r.read(slices.DeleteFunc(slices.Clone(relevant), func(path string) bool {
		return slices.ContainsFunc(found, func(project template.Project) bool { return project.Owns(path) })
	}), &total)
	index := locate.New(r.Tree.Paths(), plain, r.load)
	index.Substitutes = r.substitutes()

	claimed := claims{}
	for _, part := range parallel.Map(found, func(project template.Project) tally { return r.checkProject(project, index) }) {
		total.add(part)
		claimed.add(part.named...)
	}
	total.add(scene{run: r, set: plain, index: index, claimed: claimed, shown: true}.check())
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return r.result(total), nil
}

func (r *run) findProjects(relevant []string, total *tally) (found []template.Project) {
	if len(relevant) > 0 {
		defer total.guard(wholeFile(relevant[0]))
	}
	return projects.Find(templateTree{Tree: r.Tree, relevant: relevant}, r.Vars)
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
	if r.Observe != nil {
		r.Observe(c)
	}
}

func (r *run) selected(path string) bool { return r.Selected == nil || r.Selected(path) }

func (r *run) enabled(rule *rules.Rule, path string) bool {
	if r.Enabled == nil {
		return rule.Profile == ""
	}
	return r.Enabled(rule, path)
}

func (r *run) target(path string) catalog.Range {
	if r.Target == nil {
		return catalog.Range{}
	}
	return r.Target(path)
}
