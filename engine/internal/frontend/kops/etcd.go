package kops

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// etcdLaunches returns an etcd for each of the Cluster's that has variables. etcd-manager passes those on, beside its own.
func (n *node) etcdLaunches() (launches []*model.Launch) {
	for _, spec := range n.cluster.get("spec", "etcdClusters").Elements() {
		if variables := spec.Get("manager", "env"); len(variables.Elements()) > 0 {
			env := map[string]source.Text{}
			for _, variable := range variables.Items {
				env[source.Unguessed(variable.Get("name").Text()).String()] = variable.Get("value").Text()
			}
			launches = append(launches, &model.Launch{
				Component: catalog.Etcd, Node: n.Node, Launcher: model.Launcher(tool), From: n.cluster.File, Files: []*model.File{n.cluster.File},
				Anchor: spec.Head(), Env: env, Version: spec.Get("version").Text(), Extent: model.Part, Why: "etcd-manager sets the rest of its variables",
			})
		}
	}
	return launches
}
