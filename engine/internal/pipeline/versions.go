package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// givenVersion picks the version for what a file starts without a search: that of its whole set, else the user's, else the stated one.
func (r *run) givenVersion(files *fileSet, g *group, from *model.File, stated model.Version) model.Version {
	if files.overlay != nil {
		return cmp.Or(r.chosenInOverlay(files.overlay, from, stated), stated)
	}
	if files.filesFirst {
		chosen := r.chosenVersion(from.Path)
		// The set is checked once for each minor that the user has chosen for all of it.
		if files.version.Origin == model.UserVersion && (chosen.IsZero() || chosen.From <= files.version.From && files.version.To <= chosen.To) {
			return files.version
		}
		return cmp.Or(chosen, stated, files.version)
	}
	ofDistribution := g.plan != nil && g.plan.OwnVersion
	own := ofDistribution && !stated.IsZero()
	// What was found around a project says less than what its templates state themselves.
	yields := files.version.Origin == model.TreeVersion && (ofDistribution || !files.usesTarget && !stated.IsZero())
	if !files.version.IsZero() && !yields && (!own || files.version.Origin == model.UserVersion) {
		return files.version
	}
	if chosen := r.chosenVersion(from.Path); !chosen.IsZero() || files.usesTarget && !own {
		return chosen
	}
	return stated
}

// versionNear returns the version that the tree states nearest to a file or folder, or the zero Version.
func (r *run) versionNear(path string) model.Version {
	return r.versions.Nearest(path, model.Upstream).Version()
}

// unlessOfOthers drops a version that was found near one of a project's clusters, if it lies among the values
// of another, or of a group or host. Were that in this cluster, the cluster would have stated the version itself.
func unlessOfOthers(version model.Version, cluster template.Cluster, all []template.Cluster) model.Version {
	if version.Origin != model.TreeVersion || len(all) == 1 {
		return version
	}
	file := version.Stated.File.Path
	isOthers := signs.ContainsAny("/"+file, []string{"/group_vars/", "/host_vars/"}) ||
		slices.ContainsFunc(all, func(other template.Cluster) bool { return slices.Contains(other.Files, file) })
	if isOthers && !slices.Contains(cluster.Files, file) {
		return model.Version{}
	}
	return version
}

// searchedVersion returns the version that the rest of the tree states for a launch. The tool is the first launch of its group.
func (r *run) searchedVersion(files *fileSet, g *group, tool, launch *model.Launch) model.Version {
	switch {
	case g.plan != nil && g.plan.OwnVersion:
		if version := r.versions.Behind(g.plan.Node.StatedVersion()).Version(); !version.IsZero() {
			return version
		}
		return r.nearest(files, launch, model.Distribution(tool.Component))
	case launch.Provider == model.Kind && !files.usesTarget:
		return r.versions.Nearest(launch.From.Path, model.KindNodes).Version()
	case files.project != nil && !files.filesFirst:
		// The search was made for its cluster. One from a template would find the versions of the others.
		return model.Version{}
	case launch.Launcher == model.ByPod && launch.Container != nil && launch.Container.InCluster && launch.Component.Descriptor().Role != catalog.NodeDaemon:
		// A second scheduler or a hosted control plane need not be as old as the cluster that it runs in.
		return model.Version{}
	}
	version := r.nearest(files, launch, model.Upstream)
	if g.plan != nil && slices.ContainsFunc(g.plan.Documents, func(document model.Document) bool { return isForOtherMinors(document, version) }) {
		return model.Version{}
	}
	return version
}

// isForOtherMinors reports whether a document's file is named after an API version that a version of Kubernetes cannot
// read. Such a file, as kubeadm-v1beta4.yaml, is one of several that something chooses from.
func isForOtherMinors(document model.Document, version model.Version) bool {
	served := catalog.Served(document.APIVersion, document.Kind)
	return !served.IsZero() && (version.To < served.From || served.To < version.From) && strings.Contains(document.File.Path, path.Base(document.APIVersion))
}

// readableOn returns the minors that can read the documents which a component is started from, or zero if that says nothing.
func readableOn(files *fileSet, g *group, c *effective.Component) catalog.Range {
	// Which documents a template gives may depend on the version, while the values that it hands to the components do not.
	if files.usesTarget && c.Name != catalog.Kubeadm {
		return catalog.Range{}
	}
	documents := c.Launch.Config
	if g.plan != nil {
		documents = g.plan.Documents
	} else if c.ConfigFile != nil {
		documents = c.ConfigFile.Documents[:min(1, len(c.ConfigFile.Documents))]
	}
	all := catalog.Range{From: catalog.Oldest(), To: catalog.Newest()}
	readable := all
	for _, document := range documents {
		if served := catalog.Served(document.APIVersion, document.Kind); !served.IsZero() && !document.Partial && (files.project == nil || hasOneAPIVersion(document)) {
			readable = catalog.Range{From: max(readable.From, served.From), To: min(readable.To, served.To)}
		}
	}
	if readable == all || readable.From > readable.To {
		return catalog.Range{}
	}
	return readable
}

// hasOneAPIVersion reports whether a template spells out a document's API version, and no other of that group.
func hasOneAPIVersion(document model.Document) bool {
	written := document.Node.Get("apiVersion").Text()
	group, _, _ := strings.Cut(document.APIVersion, "/")
	return written.Literal() && !slices.ContainsFunc(strings.Split(written.Span().File.Content, group+"/")[1:], func(rest string) bool {
		return !strings.HasPrefix(group+"/"+rest, document.APIVersion)
	})
}
