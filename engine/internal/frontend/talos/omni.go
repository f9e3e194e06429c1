package talos

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads the cluster templates of Omni.
// Source: siderolabs/omni, client/pkg/template, at b1ea5df2.

func isOmni(h frontend.Header) bool {
	switch {
	case h.APIVersion != "" || h.Has("spec", "metadata"):
		return false
	case h.Kind == "Cluster":
		return h.Has("talos") || h.Has("kubernetes") && h.Has("name")
	case h.Kind == "ControlPlane" || h.Kind == "Workers":
		return h.Has("machines", "machineClass", "patches")
	}
	return h.Kind == "Machine" && h.Has("name") && h.Has("patches", "install", "locked")
}

func readOmni(d *frontend.Documents, node *yaml.Node) bool {
	for _, item := range node.Get("patches").Elements() {
		if inline := item.Get("inline"); inline.Is(yaml.String) {
			readInline(d.SharedMachine(), inline.Text())
		} else {
			readFiles(d, inline)
		}
	}
	return true
}

// recipesOfOmni gives one for each set of machines, and one for each machine with patches of its own.
func (p *planner) recipesOfOmni(from *model.File) (recipes []*recipe) {
	shared := recipe{from: from, base: unknownBase}
	machines := map[string]*yaml.Node{}
	var sets []*yaml.Node
	for _, d := range from.Documents {
		switch node := d.Node; d.Kind {
		case "Cluster":
			shared.cluster = model.NewCluster(node.Get("name").Text(), from.Path)
			shared.cluster.Version, shared.release = versionText(node.Get("kubernetes", "version")), releaseIn(versionText(node.Get("talos", "version")))
			shared.base, shared.isWhole, shared.layers, shared.anchor = amendedBase, true, p.patchesOfOmni(from, node), head(node)
		case "ControlPlane", "Workers":
			sets = append(sets, node)
		case "Machine":
			machines[node.Get("name").String()] = node
		}
	}
	add := func(outer recipe, name string, node *yaml.Node) recipe {
		outer.name, outer.anchor = name, head(node).Or(outer.anchor)
		p.stack(&outer, outer.layers, p.patchesOfOmni(from, node))
		recipes = append(recipes, &outer)
		return outer
	}
	if !slices.ContainsFunc(sets, func(set *yaml.Node) bool { return set.Get("kind").String() == "ControlPlane" }) && shared.cluster != nil {
		// The sets are in other files.
		sets, shared.isWhole = append(sets, nil), false
	}
	for _, set := range sets {
		if shared.role = controlPlane; set.Get("kind").String() == "Workers" {
			shared.role = worker
		}
		ofSet, at := add(shared, cmp.Or(model.NameIn(set.Get("name").Text()), string(shared.role)), set), len(recipes)-1
		plain := set.Get("machineClass") != nil || len(set.Get("machines").Elements()) == 0
		for _, id := range set.Get("machines").Elements() {
			if own := machines[id.String()]; own.Get("patches") != nil {
				add(ofSet, id.String(), own)
			} else {
				plain = true
			}
			delete(machines, id.String())
		}
		if !plain {
			recipes = slices.Delete(recipes, at, at+1)
		}
	}
	for _, d := range from.Documents {
		if name := d.Node.Get("name").String(); d.Kind == "Machine" && machines[name] != nil {
			add(recipe{cluster: shared.cluster, from: from}, name, d.Node)
		}
	}
	return recipes
}

func (p *planner) patchesOfOmni(from *model.File, holder *yaml.Node) (layers []*layer) {
	for _, item := range holder.Get("patches").Elements() {
		switch inline := item.Get("inline"); {
		case inline.Is(yaml.Map):
			layers = append(layers, &layer{file: from, nodes: []*yaml.Node{inline}})
		case inline.Is(yaml.String):
			layers = append(layers, p.takeInline(inline.Text()))
		default:
			layers = append(layers, p.takeBeside(from, item.Get("file").String()))
		}
	}
	if distribution.IsOpen(holder.Get("patches")) {
		layers = append(layers, p.take(nil))
	}
	return layers
}
