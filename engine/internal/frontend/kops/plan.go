package kops

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// object is a Cluster or an InstanceGroup. Its methods accept nil, which is one that is not in the tree.
type object struct {
	model.Document
	// groups are those of a Cluster.
	groups []*object
	// assets are the files that were read from a group's fileAssets.
	assets []*model.File
}

func (o *object) get(keys ...string) *yaml.Node {
	if o == nil {
		return nil
	}
	return o.Node.Get(keys...)
}

func (o *object) name() source.Text { return o.get("metadata", "name").Text() }

// clusterName returns the name by which a group refers to its Cluster.
func (o *object) clusterName() source.Text {
	return o.get("metadata", "labels", apiGroup+"/cluster").Text()
}

func (o *object) anchor() source.Span {
	entry, _ := o.Node.Entry("kind")
	return entry.Value.Span()
}

// has reports whether the spec has a value other than false at a path, and whether that is known.
func (o *object) has(keys ...string) (has, known bool) {
	node := o.get("spec")
	for _, key := range keys {
		if node.Get(key) == nil {
			return false, o != nil && !distribution.IsOpen(node)
		}
		node = node.Get(key)
	}
	return !node.Is(yaml.Null) && node.String() != "false", !node.Is(yaml.Unknown)
}

func (o *object) isControlPlane() bool {
	return slices.Contains([]string{"Master", "ControlPlane"}, o.get("spec", "role").String())
}

func plan(site *frontend.Site) {
	var clusters, groups []*object
	byMachine := map[string][]*model.File{}
	for _, file := range site.Files {
		switch {
		case !file.Embedded:
		case file.Install != objectInstall || len(file.Documents) == 0:
			byMachine[file.Machine] = append(byMachine[file.Machine], file)
		case file.Documents[0].Kind == clusterKind:
			clusters = append(clusters, &object{Document: file.Documents[0]})
		case file.Documents[0].Node.Get("spec", "role").String() != "Bastion":
			groups = append(groups, &object{Document: file.Documents[0]})
		}
	}
	index := indexClusters(clusters)
	for _, group := range groups {
		group.assets = byMachine[group.File.Machine]
		if cluster := index.find(group); cluster != nil {
			cluster.groups = append(cluster.groups, group)
			continue
		}
		owner := &model.Node{Cluster: model.NewCluster(group.clusterName(), group.File.Path), Name: cmp.Or(model.NameIn(group.name()), groupKind)}
		site.Plans = append(site.Plans, (&node{Node: owner, group: group}).plan())
	}
	for _, cluster := range clusters {
		for _, n := range nodesOf(cluster) {
			site.Plans = append(site.Plans, n.plan())
		}
	}
}

// nodesOf returns a node for each group of a Cluster, and one for each role that has no group in the tree.
func nodesOf(cluster *object) (nodes []*node) {
	described := model.NewCluster(cluster.name(), cluster.File.Path)
	described.Version = cluster.get("spec", "kubernetesVersion").Text()
	uses := map[string]int{}
	add := func(name string, group *object, controlPlane bool) {
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprintf("%s#%d", name, uses[name])
		}
		nodes = append(nodes, &node{Node: &model.Node{Cluster: described, Name: name, Pool: !controlPlane}, cluster: cluster, group: group, controlPlane: controlPlane})
	}
	for _, group := range cluster.groups {
		add(cmp.Or(model.NameIn(group.name()), groupKind), group, group.isControlPlane())
	}
	if !slices.ContainsFunc(nodes, func(n *node) bool { return n.controlPlane }) {
		add("control-plane", nil, true)
	}
	if !slices.ContainsFunc(nodes, func(n *node) bool { return !n.controlPlane }) {
		add("nodes", nil, false)
	}
	return nodes
}

// clusterIndex lists the Clusters that lie in or below each path, under their names and under none.
type clusterIndex map[clusterPlace][]*object

type clusterPlace struct{ path, name string }

func indexClusters(clusters []*object) clusterIndex {
	index := clusterIndex{}
	for _, cluster := range clusters {
		for _, at := range pathsUp(cluster.File.Path) {
			for _, name := range slices.Compact([]string{"", cluster.name().String()}) {
				index[clusterPlace{at, name}] = append(index[clusterPlace{at, name}], cluster)
			}
		}
	}
	return index
}

// find returns the nearest Cluster that has the name in a group's label, unless two are as near.
// Where either name is not known, it is the only one in the group's file or folder.
func (index clusterIndex) find(group *object) *object {
	name := group.clusterName()
	for i, at := range pathsUp(group.File.Path) {
		named, all := index[clusterPlace{at, name.String()}], index[clusterPlace{at, ""}]
		switch {
		case len(named) == 1 && (model.NameIn(name) != "" || i < 2):
			return named[0]
		case len(named) > 0:
			return nil
		case i < 2 && len(all) == 1 && (!name.Known() || !all[0].name().Known()):
			return all[0]
		}
	}
	return nil
}

// pathsUp lists a file, and the folders above it.
func pathsUp(file string) []string {
	paths := []string{file}
	for ; path.Dir(file) != file; file = path.Dir(file) {
		paths = append(paths, path.Dir(file))
	}
	return paths
}
