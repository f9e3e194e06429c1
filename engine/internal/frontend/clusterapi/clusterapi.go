// Package clusterapi is the front end for Cluster API, whose objects hold the settings of kubeadm.
//
// Each object, and each patch of a ClusterClass, is first read alone: its files and commands go to a machine, and its
// settings give a plan. Once all files are read, the objects are joined by their references (link.go), and a plan is
// replaced by one for each cluster that uses it, with that cluster's version, network and patches (topology.go).
package clusterapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/frontend/patch"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// The kinds that have kubeadm's settings.
const (
	configKind          = "KubeadmConfig"
	configTemplateKind  = "KubeadmConfigTemplate"
	controlKind         = "KubeadmControlPlane"
	controlTemplateKind = "KubeadmControlPlaneTemplate"
)

// The kinds that refer to those.
const (
	clusterKind = "Cluster"
	classKind   = "ClusterClass"
)

// FrontEnd reads bootstrap configurations, control planes, classes, and what refers to them.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words:  []string{"cluster.x-k8s.io/v1"},
		Groups: []string{"cluster.x-k8s.io/"},
		// The path of a JSON patch, such as /spec/kubeadmConfigSpec/clusterConfiguration/apiServer, and the keys of a Cluster.
		Nested: []string{"Configuration/", "topology:", `"topology"`, "controlPlaneRef"},
	},
	Shapes: []*frontend.Shape{
		{Match: func(h frontend.Header) bool { return meantKind(h) != "" }, Read: readObject, ReadNested: readObject, LooksOurs: frontend.Always},
		{Match: ofKind(classKind), Read: readClass},
		{Match: ofKind("Machine", "MachineDeployment", "MachinePool", "MachineSet"), Read: readReferrer, LooksOurs: frontend.Never},
	},
	// A Cluster has no shape, since other front ends search its variables.
	ReadOther: func(d *frontend.Documents, node *yaml.Node) bool {
		return ofKind(clusterKind)(frontend.HeaderOf(node)) && readReferrer(d, node)
	},
	ReadInner: func(d *frontend.Documents, node *yaml.Node) bool {
		return yamlpatch.IsOperations(node) && readPatch(d, node)
	},
	Plan: link,
}

func ofKind(kinds ...string) func(frontend.Header) bool {
	return func(h frontend.Header) bool {
		return strings.HasSuffix(h.Group(), "cluster.x-k8s.io") && slices.Contains(kinds, h.Kind)
	}
}

// specPath leads from one of Cluster API's kinds to its kubeadm settings. It is nil for any other kind.
func specPath(kind string) []string {
	switch kind {
	case configKind:
		return []string{"spec"}
	case configTemplateKind:
		return []string{"spec", "template", "spec"}
	case controlKind:
		return []string{"spec", "kubeadmConfigSpec"}
	case controlTemplateKind:
		return []string{"spec", "template", "spec", "kubeadmConfigSpec"}
	}
	return nil
}

// keep leaves an object for link.
func keep(d *frontend.Documents, node *yaml.Node) *model.Object {
	object := &model.Object{Node: node, File: distribution.FileOf(d.Reader, d.File, source.Text{}), Placeholders: d.Placeholders, Generated: map[*yaml.Node]*model.File{}}
	if object.Uses = classOf(node).String(); kindOf(object) == classKind {
		object.Defines = nameOf(object).String()
	}
	d.Set.Objects = append(d.Set.Objects, object)
	return object
}

// readReferrer keeps an object that is about no component itself, but gives others their cluster and version.
func readReferrer(d *frontend.Documents, node *yaml.Node) bool {
	keep(d, node)
	return false
}

func readObject(d *frontend.Documents, node *yaml.Node) bool {
	if checkHeader(d, node) {
		return true
	}
	object := keep(d, node)
	s := setupOf(object)
	s.node.Cluster = clusterIn(d, node.Get("metadata", "labels", clusterLabel).Text())
	object.Generated[node] = s.read(d)
	return true
}

const clusterLabel = "cluster.x-k8s.io/cluster-name"

// setupOf returns an object of one of the kinds that have kubeadm's settings, as it stands by itself.
func setupOf(object *model.Object) *setup {
	h := frontend.HeaderOf(object.Node)
	s := &setup{object: object.Node, kind: cmp.Or(meantKind(h), h.Kind), apiVersion: h.APIVersion, from: object.Generated[object.Node]}
	s.node = model.Node{Name: cmp.Or(model.NameIn(object.Node.Get("metadata", "name").Text()), s.kind)}
	s.whole = !frontend.LiesAmongPatches(object.File.Place) && object.File.Caveat == model.NoCaveat
	// A ClusterClass patches its control plane's template, and a control plane without a version is a patch.
	s.open = s.kind == controlTemplateKind
	if spec := object.Node.Get("spec"); s.kind == controlKind {
		version := spec.Get("version").Text()
		s.open = version.Len() == 0
		s.whole = object.File.Caveat == model.NoCaveat && !s.open && cmp.Or(spec.Get("machineTemplate"), spec.Get("infrastructureTemplate")) != nil
		s.setVersion(version)
	}
	return s
}

// clusterIn returns the cluster of an object that nothing refers to.
func clusterIn(d *frontend.Documents, name source.Text) *model.Cluster {
	if name.Len() == 0 {
		// The control plane does not name its cluster, but the workers beside it do.
		name = source.Plain(d.OnlyValue("spec", "clusterName"))
	}
	return model.NewCluster(name, d.File.Path)
}

// readPatch reads a JSON patch, as kustomize takes one, if its paths lead to kubeadm settings.
func readPatch(d *frontend.Documents, operations *yaml.Node) bool {
	object := patch.Apply(d.Reader, nil, operations)
	for _, kind := range []string{controlKind, controlTemplateKind, configTemplateKind, configKind} {
		if frontend.HeaderOf(object.Get(specPath(kind)...)).Has(clusterKey, initKey, joinKey, "files") {
			s := &setup{object: object, kind: kind, open: true, node: model.Node{Cluster: clusterIn(d, source.Text{}), Name: kind}}
			s.read(d)
			return true
		}
	}
	return false
}
