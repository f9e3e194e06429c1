package extract

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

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

// clusterAPIVersions finds the version of the machines that use each bootstrap template.
func clusterAPIVersions(documents []model.Document) map[string]source.Text {
	var versions map[string]source.Text
	for _, document := range documents {
		machine := document.Node.Get("spec", "template", "spec")
		if name := machine.Get("bootstrap", "configRef", "name").String(); name != "" {
			if versions == nil {
				versions = map[string]source.Text{}
			}
			versions[name] = machine.Get("version").Text()
		}
	}
	return versions
}

func (r *reader) clusterAPI(object *yaml.Node) {
	kind := object.Get("kind").String()
	version := r.versions[object.Get("metadata", "name").String()]
	// A ClusterClass patches its control plane's template, and a control plane without a version is a patch.
	partial := kind == "KubeadmControlPlaneTemplate"
	if kind == "KubeadmControlPlane" {
		version = object.Get("spec", "version").Text()
		partial = version.Len() == 0
	}
	r.kubeadmSpec(object.Get(kubeadmSpecPath(kind)...), version, partial)
}

// kubeadmSpec reads the kubeadm settings of a machine, and the files that come with them.
func (r *reader) kubeadmSpec(spec *yaml.Node, version source.Text, partial bool) {
	if spec == nil {
		return
	}
	m := r.newMachine(r.file)
	m.found = true
	for _, file := range spec.Get("files").Elements() {
		m.writeFile(file)
	}
	m.commands(spec.Get("preKubeadmCommands"))
	if ignition := spec.Get("ignition", "containerLinuxConfig", "additionalConfig"); ignition != nil {
		nodes, _ := r.parsePatch(ignition)
		for _, node := range nodes {
			m.nodeSetup(node)
		}
	}
	m.finish()

	from := m.kubeadmFile("/run/kubeadm/kubeadm.yaml", spec)
	run := &kubeadm.Config{Node: &model.Node{}, From: from, Provider: model.ClusterAPI}
	if version.Known() {
		run.Node.Version = version
	}
	for _, kind := range []string{clusterKind, initKind, joinKind} {
		if node := spec.Get(strings.ToLower(kind[:1]) + kind[1:]); node.Is(yaml.Map) {
			if partial || spec.Open {
				node = yaml.Merge(&yaml.Node{Kind: yaml.Map, Open: true}, node)
			}
			run.Documents = append(run.Documents, model.Document{Kind: kind, Node: node, File: from, Partial: true, Foreign: true})
		}
	}
	if len(run.Documents) > 0 {
		r.set.Plans = append(r.set.Plans, run.Plan())
	}
}

// clusterAPIPatch reads a JSON patch, as kustomize takes one, if its paths lead to kubeadm settings.
func (r *reader) clusterAPIPatch(operations *yaml.Node) bool {
	object := r.applyOperations(nil, operations)
	for _, kind := range []string{"KubeadmControlPlane", "KubeadmControlPlaneTemplate", "KubeadmConfigTemplate", "KubeadmConfig"} {
		if spec := object.Get(kubeadmSpecPath(kind)...); headerOf(spec).has("clusterConfiguration", "initConfiguration", "joinConfiguration", "files") {
			r.kubeadmSpec(spec, source.Text{}, true)
			return true
		}
	}
	return false
}

// clusterClass reads each patch of a ClusterClass on its own, since variables
// decide which of them apply together.
func (r *reader) clusterClass(class *yaml.Node) bool {
	found := false
	for _, patch := range class.Get("spec", "patches").Elements() {
		for _, definition := range patch.Get("definitions").Elements() {
			path := kubeadmSpecPath(definition.Get("selector", "kind").String())
			if path == nil {
				continue
			}
			var object *yaml.Node
			for _, operation := range definition.Get("jsonPatches").Elements() {
				if r.mayApply(operation) {
					object = applyOperation(object, operation.Get("op").String(), pointerOf(operation.Get("path").Text()), r.classValue(operation))
				}
			}
			r.under(caveatIf(patch.Get("enabledIf") != nil), func() { r.kubeadmSpec(object.Get(path...), source.Text{}, true) })
			found = true
		}
	}
	return found
}

// classValue returns what an operation writes: a value, a variable or a Go template's output.
func (r *reader) classValue(operation *yaml.Node) *yaml.Node {
	if value := operation.Get("value"); value != nil {
		return value
	}
	template := operation.Get("valueFrom", "template").Text()
	if count, _ := placeholder.ControlFlow(template); count == 0 && r.spend(template.Len(), template.Span()) {
		if nodes, err := yaml.Parse(template); err == nil && len(nodes) == 1 {
			return nodes[0]
		}
	}
	return unknown(operation.Span())
}
