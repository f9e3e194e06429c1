package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// checkProject checks what a project's templates produce, on each minor of its target.
func (r *run) checkProject(project template.Project, index *locate.Index) (total partial) {
	if !r.touches(project) || r.ctx.Err() != nil {
		return total
	}
	defer total.recoverAt(project.Dir())
	checked := &judge.Project{Project: project, Stated: project.Version()}
	version := cmp.Or(r.chosenVersion(project.Dir()), model.StatedVersion(checked.Stated, model.ClusterVersion))
	minors := version.Nearest()
	for minor := minors.From; minor <= minors.To; minor++ {
		one := version
		if !version.OutsideCatalog() {
			one.Range = catalog.Range{From: minor, To: minor}
		}
		rendering := project.Render(minor)
		part := r.checkRendering(checked, rendering, one, index)
		part.consulted = rendering.Consulted()
		if minor > minors.From {
			part.components, part.subjects = 0, nil
		}
		total.add(part)
	}
	if total.components > 0 && !version.IsZero() {
		total.noteVersion(version)
	}
	return total
}

// touches reports whether any selected file could bear on a project.
func (r *run) touches(project template.Project) bool {
	if r.options.Selected == nil || slices.ContainsFunc(r.options.Vars.Files, func(file *source.File) bool { return r.options.Selected(file.Path) }) {
		return true
	}
	dir := path.Clean(project.Dir())
	return slices.ContainsFunc(r.options.Tree.Paths(), func(file string) bool {
		return (dir == "." || strings.HasPrefix(file, dir+"/") || project.Owns(file)) && r.options.Selected(file)
	})
}
