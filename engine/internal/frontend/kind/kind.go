// Package kind is the front end for kind, which writes a kubeadm configuration for each node.
package kind

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/frontend/patch"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

const group = "kind.x-k8s.io"

// FrontEnd reads kind's Cluster.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words:  []string{"kind.x-k8", "kind.sigs.k8", "kind.k8", "- role: control-plane"},
		Groups: []string{group + "/"},
		Keys:   []string{"kubeadmConfigPatches"},
		Nested: []string{group},
	},
	Shapes: []*frontend.Shape{{Match: isCluster, Read: readCluster, ReadNested: readCluster, LooksOurs: frontend.Always}},
	Parser: func(_ *model.File, headers []frontend.Header) (yaml.Reader, bool) {
		return yaml.Libyaml, isCluster(headers[0])
	},
}

// kindPatch is a merge patch, or a list of operations, for one kind of document.
type kindPatch struct {
	apiVersion, kind string
	node             *yaml.Node
}

// kindNode is a node of a kind cluster.
type kindNode struct {
	*model.Node
	spec    *yaml.Node
	from    *model.File
	patches []kindPatch
}

// readCluster gives a run of kubeadm for each node and each of kubeadm's API
// versions. Which of those kind writes depends on the target, and a patch that
// names another is ignored.
func readCluster(d *frontend.Documents, cluster *yaml.Node) bool {
	checkHeader(d, cluster)
	nodes := nodesOf(d, cluster)
	patches := patchesOf(d, cluster)
	for _, apiVersion := range catalog.APIVersions(kubeadm.ClusterKind) {
		shared := kindDefaults(cluster, apiVersion)
		shared.apply(patches)
		var kubelet *yaml.Node
		for i, node := range nodes {
			config := kindConfig{apiVersion: apiVersion, documents: maps.Clone(shared.documents)}
			config.addLabels(node.spec.Get("labels"))
			config.apply(node.patches)
			kinds := []string{kubeadm.JoinKind, kubeadm.KubeletKind}
			if i == 0 {
				kinds, kubelet = []string{kubeadm.ClusterKind, kubeadm.InitKind, kubeadm.KubeletKind, kubeadm.ProxyKind}, config.documents[kubeadm.KubeletKind]
			}
			// A node that joins downloads the first node's kubelet configuration.
			config.documents[kubeadm.KubeletKind] = kubelet
			d.Set.Plans = append(d.Set.Plans, config.run(node, kinds))
			unused := []string{kubeadm.ClusterKind, kubeadm.InitKind, kubeadm.KubeletKind, kubeadm.ProxyKind}
			if i == 0 {
				unused = []string{kubeadm.JoinKind}
			}
			unusedPatches(d, node, node.patches, apiVersion, unused)
			if len(nodes) == 1 {
				unusedPatches(d, node, patches, apiVersion, unused)
			}
		}
	}
	return true
}

// unusedPatches makes a run of those patches that are of a kind the node does not use, so that their names are checked.
func unusedPatches(d *frontend.Documents, node kindNode, patches []kindPatch, apiVersion string, kinds []string) {
	config := kindConfig{apiVersion: apiVersion, documents: map[string]*yaml.Node{}}
	for _, patch := range patches {
		if slices.Contains(kinds, patch.kind) {
			config.documents[patch.kind] = &yaml.Node{Kind: yaml.Map, Raw: patch.node.Raw}
		}
	}
	if len(config.documents) == 0 {
		return
	}
	config.apply(patches)
	from := *node.from
	from.Caveat, node.from = model.Unused, &from
	d.Set.Plans = append(d.Set.Plans, config.run(node, kinds))
}

// nodesOf returns the node that runs kubeadm init, and then those that join.
// Of the nodes that state nothing but their role, one stands for all.
func nodesOf(d *frontend.Documents, cluster *yaml.Node) []kindNode {
	specs := slices.Clone(cluster.Get("nodes").Elements())
	first := slices.IndexFunc(specs, func(spec *yaml.Node) bool { return spec.Get("role").String() != "worker" })
	if first < 0 {
		specs = slices.Insert(specs, 0, nil)
	} else {
		specs[0], specs[first] = specs[first], specs[0]
	}
	var nodes []kindNode
	plain := false
	described := &model.Cluster{Name: cmp.Or(model.NameIn(cluster.Get("name").Text()), "kind"), Path: d.File.Path}
	roles := map[string]int{}
	for i, spec := range specs {
		// As kind does, number the nodes of a role from the second on.
		name := cmp.Or(model.NameIn(spec.Get("role").Text()), "control-plane")
		if roles[name]++; roles[name] > 1 {
			name += strconv.Itoa(roles[name])
		}
		if i > 0 && len(spec.Members()) <= 1 {
			if plain {
				continue
			}
			plain = true
		}
		if !patch.Count(d.Reader, spec.Span()) {
			break
		}
		m := d.NewMachine(d.File)
		for _, mount := range spec.Get("extraMounts").Elements() {
			if install, host := mount.Get("containerPath").String(), mount.Get("hostPath").String(); install != "" && host != "" {
				d.Set.Binds = append(d.Set.Binds, model.Bind{Machine: m.Name, Install: install, Path: host})
			}
		}
		from := m.Generated("/kind/kubeadm.conf", cluster)
		node := &model.Node{Cluster: described, Name: name, Version: nodeImageVersion(spec.Get("image").Text())}
		nodes = append(nodes, kindNode{Node: node, spec: spec, from: from, patches: patchesOf(d, spec)})
	}
	return nodes
}

// patchesOf parses the patches of a cluster or node, in the order that kind applies them.
func patchesOf(d *frontend.Documents, owner *yaml.Node) []kindPatch {
	var patches []kindPatch
	for _, item := range owner.Get("kubeadmConfigPatches").Elements() {
		nodes, read := patch.Parse(d, item)
		for _, node := range nodes {
			h := frontend.HeaderOf(node)
			// Early releases of kind matched patches by a name that kubeadm never sees.
			for _, key := range []string{"metadata", "apiVersion"} {
				node = yaml.WithEntry(node, source.Plain(key), nil)
			}
			if patch.Count(d.Reader, node.Span()) {
				patches = append(patches, kindPatch{apiVersion: h.APIVersion, kind: h.Kind, node: node})
			}
		}
		if !read {
			patches = append(patches, kindPatch{})
		}
	}
	operations := slices.Concat(owner.Get("kubeadmConfigPatchesJSON6902").Elements(), owner.Get("kubeadmConfigPatchesJson6902").Elements())
	for _, item := range operations {
		apiVersion := strings.TrimPrefix(item.Get("group").String()+"/"+item.Get("version").String(), "/")
		nodes, read := patch.Parse(d, item.Get("patch"))
		for _, node := range nodes {
			if node.Kind == yaml.List && !slices.ContainsFunc(node.Items, func(op *yaml.Node) bool { return !patch.CountOperation(d.Reader, op) }) {
				patches = append(patches, kindPatch{apiVersion: apiVersion, kind: item.Get("kind").String(), node: node})
			}
		}
		if !read {
			patches = append(patches, kindPatch{})
		}
	}
	if list := owner.Get("kubeadmConfigPatches"); owner != nil && owner.Open || list.Is(yaml.Unknown) || list != nil && list.Open {
		patches = append(patches, kindPatch{})
	}
	return patches
}

// kindConfig is the configuration that kind writes for a node, by kind.
type kindConfig struct {
	apiVersion string
	documents  map[string]*yaml.Node
}

// apply merges patches. One without a node is unknown, and may set anything.
func (c kindConfig) apply(patches []kindPatch) {
	for _, p := range patches {
		if p.node == nil {
			for kind, document := range c.documents {
				c.documents[kind] = yaml.Merge(document, &yaml.Node{Kind: yaml.Map, Open: true})
			}
			continue
		}
		document, exists := c.documents[p.kind]
		if !exists || p.apiVersion != "" && !source.CouldEqual(p.apiVersion, c.apiVersionOf(p.kind)) {
			continue
		}
		if p.node.Kind != yaml.List {
			c.merge(p.kind, p.node, p.apiVersion == "")
			continue
		}
		for _, operation := range p.node.Items {
			document, _ = yamlpatch.V5.ApplyOne(document, operation, operation.Get("value"))
		}
		if document.Is(yaml.Map) {
			c.documents[p.kind] = document
		}
	}
}

func (c kindConfig) apiVersionOf(kind string) string {
	switch kind {
	case kubeadm.KubeletKind:
		return kubeadm.KubeletAPIVersion
	case kubeadm.ProxyKind:
		return kubeadm.ProxyAPIVersion
	}
	return c.apiVersion
}

func (c kindConfig) run(node kindNode, kinds []string) *model.Plan {
	run := &kubeadm.Config{Node: node.Node, From: node.from, Provider: model.Kind}
	for _, kind := range kinds {
		if document := c.documents[kind]; document != nil {
			run.Documents = append(run.Documents, model.Document{APIVersion: c.apiVersionOf(kind), Kind: kind, Node: document, File: node.from, Partial: true})
		}
	}
	plan := run.Plan()
	plan.Applies = func(minor catalog.Minor) bool { return path.Base(c.apiVersion) == writtenVersion(minor) }
	return plan
}

// writtenVersion returns the version of kubeadm's API that kind writes for a minor.
func writtenVersion(minor catalog.Minor) string {
	switch {
	case minor < 23:
		return "v1beta2"
	case minor < 36:
		return "v1beta3"
	default:
		return "v1beta4"
	}
}

// nodeImageVersion reads the tag of an image such as kindest/node:v1.33.4@sha256:....
func nodeImageVersion(image source.Text) source.Text {
	name, tag, _ := image.Cut(":v1.")
	if !strings.HasSuffix(name.String(), "node") {
		return source.Text{}
	}
	tag, _, _ = tag.Cut("@")
	if !tag.Known() || tag.Len() == 0 {
		return source.Text{}
	}
	return image.Slice(name.Len()+1, name.Len()+len(":v1.")+tag.Len())
}
