package extract

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const (
	clusterKind = "ClusterConfiguration"
	initKind    = "InitConfiguration"
	joinKind    = "JoinConfiguration"
	kubeletKind = "KubeletConfiguration"
	proxyKind   = "KubeProxyConfiguration"

	kindGroup         = "kind.x-k8s.io"
	kubeletAPIVersion = "kubelet.config.k8s.io/v1beta1"
	proxyAPIVersion   = "kubeproxy.config.k8s.io/v1alpha1"
)

// kindPatch is a merge patch, or a list of operations, for one kind of document.
type kindPatch struct {
	apiVersion, kind string
	node             *yaml.Node
}

// kindNode is a node of a kind cluster.
type kindNode struct {
	spec    *yaml.Node
	from    *model.File
	patches []kindPatch
}

// kindCluster gives a run of kubeadm for each node and each of kubeadm's API
// versions. Which of those kind writes depends on the target, and a patch that
// names another is ignored.
func (r *reader) kindCluster(cluster *yaml.Node) {
	nodes := r.kindNodes(cluster)
	patches := r.kindPatches(cluster)
	for _, apiVersion := range catalog.APIVersions(clusterKind) {
		shared := kindDefaults(cluster, apiVersion)
		shared.apply(patches)
		var kubelet *yaml.Node
		for i, node := range nodes {
			config := kindConfig{apiVersion: apiVersion, documents: maps.Clone(shared.documents)}
			config.addLabels(node.spec.Get("labels"))
			config.apply(node.patches)
			kinds := []string{joinKind, kubeletKind}
			if i == 0 {
				kinds, kubelet = []string{clusterKind, initKind, kubeletKind, proxyKind}, config.documents[kubeletKind]
			}
			// A node that joins downloads the first node's kubelet configuration.
			config.documents[kubeletKind] = kubelet
			r.set.Plans = append(r.set.Plans, config.run(node, kinds))
			unused := []string{clusterKind, initKind, kubeletKind, proxyKind}
			if i == 0 {
				unused = []string{joinKind}
			}
			r.unusedPatches(node, node.patches, apiVersion, unused)
			if len(nodes) == 1 {
				r.unusedPatches(node, patches, apiVersion, unused)
			}
		}
	}
}

// unusedPatches makes a run of those patches that are of a kind the node does not use, so that their names are checked.
func (r *reader) unusedPatches(node kindNode, patches []kindPatch, apiVersion string, kinds []string) {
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
	r.set.Plans = append(r.set.Plans, config.run(node, kinds))
}

// kindNodes returns the node that runs kubeadm init, and then those that join.
// Of the nodes that state nothing but their role, one stands for all.
func (r *reader) kindNodes(cluster *yaml.Node) []kindNode {
	specs := slices.Clone(cluster.Get("nodes").Elements())
	first := slices.IndexFunc(specs, func(spec *yaml.Node) bool { return spec.Get("role").String() != "worker" })
	if first < 0 {
		specs = slices.Insert(specs, 0, nil)
	} else {
		specs[0], specs[first] = specs[first], specs[0]
	}
	var nodes []kindNode
	plain := false
	for i, spec := range specs {
		if i > 0 && len(spec.Members()) <= 1 {
			if plain {
				continue
			}
			plain = true
		}
		if !r.mayPatch(spec.Span()) {
			break
		}
		m := r.newMachine(r.file)
		for _, mount := range spec.Get("extraMounts").Elements() {
			if install, host := mount.Get("containerPath").String(), mount.Get("hostPath").String(); install != "" && host != "" {
				r.set.Binds = append(r.set.Binds, model.Bind{Machine: m.name, Install: install, Path: host})
			}
		}
		from := m.kubeadmFile("/kind/kubeadm.conf", cluster)
		nodes = append(nodes, kindNode{spec: spec, from: from, patches: r.kindPatches(spec)})
	}
	return nodes
}

// kindPatches parses the patches of a cluster or node, in the order that kind applies them.
func (r *reader) kindPatches(owner *yaml.Node) []kindPatch {
	var patches []kindPatch
	for _, item := range owner.Get("kubeadmConfigPatches").Elements() {
		nodes, read := r.parsePatch(item)
		for _, node := range nodes {
			h := headerOf(node)
			// Early releases of kind matched patches by a name that kubeadm never sees.
			for _, key := range []string{"metadata", "apiVersion"} {
				node = withEntry(node, source.Plain(key), nil)
			}
			if r.mayPatch(node.Span()) {
				patches = append(patches, kindPatch{apiVersion: h.apiVersion, kind: h.kind, node: node})
			}
		}
		if !read {
			patches = append(patches, kindPatch{})
		}
	}
	operations := slices.Concat(owner.Get("kubeadmConfigPatchesJSON6902").Elements(), owner.Get("kubeadmConfigPatchesJson6902").Elements())
	for _, item := range operations {
		apiVersion := strings.TrimPrefix(item.Get("group").String()+"/"+item.Get("version").String(), "/")
		nodes, read := r.parsePatch(item.Get("patch"))
		for _, node := range nodes {
			if node.Kind == yaml.List && !slices.ContainsFunc(node.Items, func(op *yaml.Node) bool { return !r.mayApply(op) }) {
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
	for _, patch := range patches {
		if patch.node == nil {
			for kind, document := range c.documents {
				c.documents[kind] = yaml.Merge(document, &yaml.Node{Kind: yaml.Map, Open: true})
			}
			continue
		}
		document, exists := c.documents[patch.kind]
		if !exists || patch.apiVersion != "" && !source.CouldEqual(patch.apiVersion, c.apiVersionOf(patch.kind)) {
			continue
		}
		if patch.node.Kind != yaml.List {
			c.merge(patch.kind, patch.node, patch.apiVersion == "")
			continue
		}
		for _, operation := range patch.node.Items {
			document = applyOperation(document, operation.Get("op").String(), pointerOf(operation.Get("path").Text()), operation.Get("value"))
		}
		if document.Is(yaml.Map) {
			c.documents[patch.kind] = document
		}
	}
}

func (c kindConfig) apiVersionOf(kind string) string {
	switch kind {
	case kubeletKind:
		return kubeletAPIVersion
	case proxyKind:
		return proxyAPIVersion
	}
	return c.apiVersion
}

func (c kindConfig) run(node kindNode, kinds []string) *model.Plan {
	run := &kubeadm.Config{Node: &model.Node{Version: nodeImageVersion(node.spec.Get("image").Text())}, From: node.from, Provider: model.Kind}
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
