package talos

import (
	"cmp"
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads topf.yaml, whose patches are the files of the folders beside it.
// Source: postfinance/topf, docs/configuration-model.md.

func isTopf(h frontend.Header) bool {
	return h.Kind == "" && h.Has("clusterName") && h.Has("clusterEndpoint") && h.Has("kubernetesVersion") && h.Has("nodes", "nodesProvider")
}

func (p *planner) recipesOfTopf(from *model.File, config *yaml.Node) (recipes []*recipe) {
	cluster := model.NewCluster(config.Get("clusterName").Text(), from.Path)
	cluster.Version = versionText(config.Get("kubernetesVersion"))
	root := path.Join(path.Dir(from.Path), cmp.Or(config.Get("patchesDir"), config.Get("configDir")).String())
	shared := map[string][]*layer{"all": p.takeFolder(root, "all"), "control-plane": p.takeFolder(root, "control-plane"), "worker": p.takeFolder(root, "worker")}
	add := func(name, folder string, own []*layer) {
		r := &recipe{cluster: cluster, name: name, role: worker, from: from, anchor: head(config), base: amendedBase, isWhole: true}
		if p.stack(r, shared["all"], shared[folder], own); folder != "worker" {
			r.role = controlPlane
		}
		recipes = append(recipes, r)
	}
	for _, node := range config.Get("nodes").Elements() {
		host := node.Get("host").String()
		add(cmp.Or(model.NameIn(node.Get("host").Text()), node.Get("role").String()), node.Get("role").String(), p.takeFolder(root, "node/"+host))
	}
	if len(recipes) == 0 {
		add(string(controlPlane), "control-plane", nil)
		add(string(worker), "worker", nil)
	}
	return recipes
}

func (p *planner) takeFolder(root, folder string) (layers []*layer) {
	for _, name := range p.Index.Below(path.Join(root, folder)) {
		if extension := path.Ext(strings.TrimSuffix(name, ".tpl")); signs.NamesDocuments(extension) && extension != ".json" {
			layers = append(layers, p.takeAt(name))
		}
	}
	return layers
}
