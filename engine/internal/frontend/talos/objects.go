package talos

import (
	"cmp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads the objects that hold patches: those of Talos's providers for Cluster API, and Omni's ConfigPatch.

func isProviderObject(h frontend.Header) bool {
	return strings.HasPrefix(h.Kind, "Talos") && (strings.HasSuffix(h.Group(), "bootstrap.cluster.x-k8s.io") || strings.HasSuffix(h.Group(), "controlplane.cluster.x-k8s.io"))
}

// specsOf returns the maps of an object that each describe one configuration.
func specsOf(object *yaml.Node) (specs []*yaml.Node) {
	spec := cmp.Or(object.Get("spec", "template", "spec"), object.Get("spec"))
	for _, entry := range spec.Get("controlPlaneConfig").Members() {
		specs = append(specs, entry.Value)
	}
	if len(specs) == 0 && spec != nil {
		return []*yaml.Node{spec}
	}
	return specs
}

func readProviderObject(d *frontend.Documents, object *yaml.Node) bool {
	for _, spec := range specsOf(object) {
		readFiles(d, spec.Get("configPatches"))
		for _, text := range append([]*yaml.Node{spec.Get("data")}, spec.Get("strategicPatches").Elements()...) {
			if text.Is(yaml.String) {
				readInline(d.SharedMachine(), text.Text())
			}
		}
	}
	startWith(d, object)
	return true
}

func (p *planner) recipesOfProviderObject(from *model.File, object *yaml.Node) (recipes []*recipe) {
	cluster := model.NewCluster(object.Get("metadata", "name").Text(), from.Path)
	cluster.Version = versionText(object.Get("spec", "version"))
	for _, spec := range specsOf(object) {
		r := &recipe{
			name: cluster.Name, from: from, anchor: object.Get("kind").Span(), base: amendedBase, role: roleOf(spec.Get("generateType").String()),
			contract: releaseIn(versionText(spec.Get("talosVersion"))),
		}
		if cluster.Version.Len() > 0 {
			r.cluster = cluster
		}
		if data := spec.Get("data"); data.Is(yaml.String) {
			r.base, r.layers = noBase, []*layer{p.takeInline(data.Text())}
		} else if r.role == anyRole {
			r.base = unknownBase
		}
		if operations := spec.Get("configPatches"); len(operations.Elements()) > 0 {
			r.layers = append(r.layers, &layer{file: from, nodes: []*yaml.Node{operations}})
		}
		for _, text := range spec.Get("strategicPatches").Elements() {
			r.layers = append(r.layers, p.takeInline(text.Text()))
		}
		// A ClusterClass may add patches to a template.
		if distribution.IsOpen(spec.Get("configPatches")) || distribution.IsOpen(spec.Get("strategicPatches")) || object.Get("kind").String() == "TalosControlPlaneTemplate" {
			r.layers = append(r.layers, p.take(nil))
		}
		recipes = append(recipes, r)
	}
	return recipes
}

// readConfigPatch reads a document that may be Omni's.
func readConfigPatch(d *frontend.Documents, object *yaml.Node) bool {
	data := object.Get("spec", "data")
	if object.Get("metadata", "type").String() != "ConfigPatches.omni.sidero.dev" || !data.Is(yaml.String) {
		return false
	}
	readInline(d.SharedMachine(), data.Text())
	return true
}
