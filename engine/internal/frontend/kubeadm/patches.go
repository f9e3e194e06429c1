package kubeadm

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/patch"
	"github.com/kubevet/kubevet/engine/internal/frontend/pod"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// patchTarget returns the component that a file patches, if it is named as
// kubeadm's patches are: TARGET[SUFFIX][+TYPE].yaml. Without the type that is a
// manifest's name too, and then the folder decides.
func patchTarget(place model.Place) catalog.Component {
	extension := path.Ext(place.Name)
	name, patchType, _ := strings.Cut(strings.TrimSuffix(place.Name, extension), "+")
	typed := patchType == "strategic" || patchType == "merge" || patchType == "json"
	if extension != ".yaml" && extension != ".json" || !typed && !strings.Contains(path.Base(place.Folder()), "patch") {
		return ""
	}
	if strings.HasPrefix(name, "kubeletconfiguration") {
		return catalog.Kubelet
	}
	for _, target := range catalog.WithRole(catalog.ControlPlaneDaemon) {
		if strings.HasPrefix(name, string(target)) {
			return target
		}
	}
	return ""
}

// readPatch reads what a patch sets, as an open fragment of its target.
func readPatch(r *frontend.Reader, file *model.File) bool {
	r.MakeHoles(file)
	r.Keep(file)
	target := patchTarget(file.Place)
	file.Component, file.Patch, file.Ours = target, true, true
	if count, first := placeholder.ControlFlow(file.Text); count > 0 {
		file.Opaque = true
		r.NoteControlFlow(first)
		return true
	}
	var nodes []*yaml.Node
	nodes, file.Broken = yaml.Kubectl.Parse(file.Text)
	for _, node := range nodes {
		if node.Kind == yaml.List {
			node = patch.Apply(r, nil, node)
		}
		document := model.Document{Kind: "Pod", Node: node, File: file, Partial: true}
		if target == catalog.Kubelet {
			document.APIVersion, document.Group, document.Kind = KubeletAPIVersion, signs.GroupOf(KubeletAPIVersion), KubeletKind
		} else {
			spec := node.Get("spec")
			if template := spec.Get("template", "spec"); template != nil {
				spec = template
			}
			pod.ReadPartial(r, file, spec)
		}
		if node.Is(yaml.Map) {
			file.Documents = append(file.Documents, document)
		}
	}
	return true
}
