package pipeline

import (
	"cmp"
	"maps"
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

// checkProject checks what a project's templates produce for each of its clusters.
func (r *run) checkProject(project template.Project, index *locate.Index) (total partial) {
	if !r.touches(project) || r.ctx.Err() != nil {
		return total
	}
	defer total.recoverAt(project.Dir())
	earlier, clusters := newProjectCheck(), project.Clusters()
	for _, cluster := range r.wantedClusters(project, clusters) {
		version := unlessOfOthers(r.clusterVersion(project, cluster), cluster, clusters)
		total.add(r.checkCluster(project, cluster, version, index, earlier))
	}
	return total
}

// wantedClusters returns all of a project's real clusters, unless only the own files of some are selected.
func (r *run) wantedClusters(project template.Project, clusters []template.Cluster) []template.Cluster {
	realOnes := slices.DeleteFunc(slices.Clone(clusters), func(cluster template.Cluster) bool { return cluster.Sample })
	if r.options.Selected == nil {
		return realOnes
	}
	own := map[string]bool{}
	for _, cluster := range clusters {
		maps.Copy(own, setOf(cluster.Files))
	}
	isShared := func(file string) bool { return !own[file] && uses(project, file) && r.selected(file) }
	named := slices.DeleteFunc(slices.Clone(clusters), func(cluster template.Cluster) bool { return !slices.ContainsFunc(cluster.Files, r.selected) })
	if len(named) == 0 || slices.ContainsFunc(r.options.Tree.Paths(), isShared) {
		return realOnes
	}
	return named
}

// clusterVersion returns the version that the user set for a cluster, else the one that it states, else the nearest.
func (r *run) clusterVersion(project template.Project, cluster template.Cluster) model.Version {
	home := cmp.Or(cluster.Path, project.Dir())
	stated := model.StatedVersion(cluster.Version, model.ClusterVersion)
	if len(cluster.OtherVersions) > 0 {
		stated.Unsettled = &model.Evidence{Texts: append([]source.Text{cluster.Version}, cluster.OtherVersions...)}
	}
	if version := cmp.Or(r.chosenVersion(home), r.chosenVersion(project.Dir()), stated); !version.IsZero() || cluster.FilesFirst {
		return version
	}
	return r.versionNear(home)
}

// checkCluster checks a cluster on each minor of its version.
func (r *run) checkCluster(project template.Project, cluster template.Cluster, version model.Version, index *locate.Index, earlier *projectCheck) (total partial) {
	shared := fileSet{project: &judge.Project{Project: project, Stated: cluster.Version}, version: version, filesFirst: cluster.FilesFirst, index: index}
	minors := version.Nearest()
	for minor := minors.From; minor <= minors.To && r.ctx.Err() == nil; minor++ {
		if !version.OutsideCatalog() {
			shared.version.Range = catalog.Range{From: minor, To: minor}
		}
		part := r.checkNodes(cluster, minor, shared, earlier)
		if minor > minors.From {
			part.components, part.subjects, part.groups = 0, nil, nil
		}
		total.add(part)
	}
	for i := range total.subjects {
		total.subjects[i].Home = cluster.Path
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
		return (dir == "." || strings.HasPrefix(file, dir+"/") || uses(project, file)) && r.options.Selected(file)
	})
}

// uses reports whether a project evaluates a file, or a part of it.
func uses(project template.Project, file string) bool {
	return project.Owns(file) || len(template.Evaluated(file, project)) > 0
}
