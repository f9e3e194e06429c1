// Package clusterapi is the front end for Cluster API, whose objects hold the settings of kubeadm.
package clusterapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/cloudinit"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/frontend/patch"
	"github.com/kubevet/kubevet/engine/internal/frontend/script"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// FrontEnd reads bootstrap configurations, control planes and the patches of a ClusterClass.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Groups: []string{"cluster.x-k8s.io/"},
		// The path of a JSON patch, such as /spec/kubeadmConfigSpec/clusterConfiguration/apiServer.
		Nested: []string{"Configuration/"},
	},
	Shapes: []*frontend.Shape{
		{Match: func(h frontend.Header) bool { return meantKind(h) != "" }, Read: readObject, ReadNested: readObject, LooksOurs: frontend.Always},
		{Match: ofKind("ClusterClass"), Read: readClass},
		// These are parsed for the names and versions that they give to the others.
		{Match: ofKind("MachineDeployment", "MachinePool"), Read: func(*frontend.Documents, *yaml.Node) bool { return false }, LooksOurs: frontend.Never},
	},
	ReadInner: func(d *frontend.Documents, node *yaml.Node) bool {
		return yamlpatch.IsOperations(node) && readPatch(d, node)
	},
}

func ofKind(kinds ...string) func(frontend.Header) bool {
	return func(h frontend.Header) bool {
		return strings.HasSuffix(h.Group(), "cluster.x-k8s.io") && slices.Contains(kinds, h.Kind)
	}
}

// kubeadmSpecPath leads from one of Cluster API's kinds to its kubeadm settings.
// It is nil for any other kind.
func kubeadmSpecPath(kind string) []string {
	switch kind {
	case "KubeadmConfig":
		return []string{"spec"}
	case "KubeadmConfigTemplate":
		return []string{"spec", "template", "spec"}
	case "KubeadmControlPlane":
		return []string{"spec", "kubeadmConfigSpec"}
	case "KubeadmControlPlaneTemplate":
		return []string{"spec", "template", "spec", "kubeadmConfigSpec"}
	}
	return nil
}

func readObject(d *frontend.Documents, object *yaml.Node) bool {
	if checkHeader(d, object) {
		return true
	}
	kind := object.Get("kind").String()
	name := object.Get("metadata", "name").Text()
	machines := d.Find(name.String(), "spec", "template", "spec", "bootstrap", "configRef", "name")
	version := machines.Get("spec", "template", "spec", "version").Text()
	// A ClusterClass patches its control plane's template, and a control plane without a version is a patch.
	partial := kind == "KubeadmControlPlaneTemplate"
	if kind == "KubeadmControlPlane" {
		version = object.Get("spec", "version").Text()
		partial = version.Len() == 0
	}
	node := nodeOf(d, cmp.Or(machines.Get("spec", "clusterName"), object.Get("metadata", "labels", "cluster.x-k8s.io/cluster-name")).Text(), cmp.Or(model.NameIn(name), kind))
	if version.Known() {
		node.Version = version
	}
	readSpec(d, object.Get(kubeadmSpecPath(kind)...), node, partial)
	return true
}

// nodeOf returns the node that stands for the machines that one object sets up.
func nodeOf(d *frontend.Documents, cluster source.Text, name string) *model.Node {
	if cluster.Len() == 0 {
		// The control plane does not name its cluster, but the workers beside it do.
		cluster = source.Plain(d.OnlyValue("spec", "clusterName"))
	}
	return &model.Node{Cluster: model.NewCluster(cluster, d.File.Path), Name: name}
}

// readSpec reads the kubeadm settings of a machine, and the files that come with them.
func readSpec(d *frontend.Documents, spec *yaml.Node, owner *model.Node, partial bool) {
	if spec == nil {
		return
	}
	m := d.NewMachine(d.File)
	m.Found = true
	script.ReadCommands(m, "", spec.Get("bootCommands"))
	for _, file := range spec.Get("files").Elements() {
		cloudinit.WriteFile(m, file)
	}
	script.ReadCommands(m, "", spec.Get("preKubeadmCommands"))
	if ignition := spec.Get("ignition", "containerLinuxConfig", "additionalConfig"); ignition != nil {
		nodes, _ := patch.Parse(d, ignition)
		for _, node := range nodes {
			cloudinit.ReadIgnition(m, node)
		}
	}
	m.Finish()

	from := m.Generated("/run/kubeadm/kubeadm.yaml", spec)
	run := &kubeadm.Config{Node: owner, From: from, Provider: model.ClusterAPI}
	for _, kind := range []string{kubeadm.ClusterKind, kubeadm.InitKind, kubeadm.JoinKind} {
		if node := spec.Get(strings.ToLower(kind[:1]) + kind[1:]); node.Is(yaml.Map) {
			if partial || spec.Open {
				node = yaml.Merge(&yaml.Node{Kind: yaml.Map, Open: true}, node)
			}
			run.Documents = append(run.Documents, model.Document{Kind: kind, Node: node, File: from, Partial: true, Foreign: true})
		}
	}
	if len(run.Documents) > 0 {
		d.Set.Plans = append(d.Set.Plans, run.Plan())
	}
}

// readPatch reads a JSON patch, as kustomize takes one, if its paths lead to kubeadm settings.
func readPatch(d *frontend.Documents, operations *yaml.Node) bool {
	object := patch.Apply(d.Reader, nil, operations)
	for _, kind := range []string{"KubeadmControlPlane", "KubeadmControlPlaneTemplate", "KubeadmConfigTemplate", "KubeadmConfig"} {
		if spec := object.Get(kubeadmSpecPath(kind)...); frontend.HeaderOf(spec).Has("clusterConfiguration", "initConfiguration", "joinConfiguration", "files") {
			readSpec(d, spec, nodeOf(d, source.Text{}, kind), true)
			return true
		}
	}
	return false
}

// readClass reads each patch of a ClusterClass on its own, since variables
// decide which of them apply together.
func readClass(d *frontend.Documents, class *yaml.Node) bool {
	found := false
	for _, classPatch := range class.Get("spec", "patches").Elements() {
		for _, definition := range classPatch.Get("definitions").Elements() {
			path := kubeadmSpecPath(definition.Get("selector", "kind").String())
			if path == nil {
				continue
			}
			var object *yaml.Node
			for _, operation := range definition.Get("jsonPatches").Elements() {
				if patch.CountOperation(d.Reader, operation) {
					object, _ = yamlpatch.V5.ApplyOne(object, operation, classValue(d, operation))
				}
			}
			node := nodeOf(d, class.Get("metadata", "name").Text(), cmp.Or(model.NameIn(classPatch.Get("name").Text()), "patch"))
			d.Under(frontend.CaveatIf(classPatch.Get("enabledIf") != nil), func() { readSpec(d, object.Get(path...), node, true) })
			found = true
		}
	}
	return found
}

// classValue returns what an operation writes: a value, a variable or a Go template's output.
func classValue(d *frontend.Documents, operation *yaml.Node) *yaml.Node {
	if value := operation.Get("value"); value != nil {
		return value
	}
	template := operation.Get("valueFrom", "template").Text()
	if count, _ := placeholder.ControlFlow(template); count == 0 && d.Spend(frontend.Embedded, template.Len(), template.Span()) {
		if nodes, err := yaml.Parse(template); err == nil && len(nodes) == 1 {
			return nodes[0]
		}
	}
	return yaml.NewUnknown(operation.Span())
}
