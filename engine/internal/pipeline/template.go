package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// checkProject checks what a project's templates produce, on each minor of its target.
func (r *run) checkProject(project template.Project, index *locate.Index) (total tally) {
	if !r.touches(project) || r.ctx.Err() != nil {
		return total
	}
	defer total.guard(wholeFile(project.Dir()))
	checked := &Project{Project: project, Stated: project.Version()}
	version := statedVersion(checked.Stated)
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
			one.Range = catalog.Range{From: minor, To: minor}
		}
		rendering := project.Render(minor)
		part := r.checkRendering(checked, rendering, one, index)
		part.consulted = rendering.Consulted()
		if rendering.UsesTarget {
			// The version in the rendered files is the target's own.
			part.stated = nil
		}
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
