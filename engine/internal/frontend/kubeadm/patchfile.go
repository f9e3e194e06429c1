package kubeadm

import (
	"path"
	"slices"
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

// This file reads one of kubeadm's patches without knowing whether anything uses it.

// target is something that kubeadm patches.
type target struct {
	name string
	// component is what it configures, if that is one of kubevet's.
	component catalog.Component
	kind      string
	since     catalog.Minor
}

const podKind = "Pod"

// Source: the help of kubeadm init --patches on 1.24, 1.31 and 1.34, and the notes of the releases that added a target.
var targets = []target{
	{"kube-apiserver", catalog.APIServer, podKind, 0},
	{"kube-controller-manager", catalog.ControllerManager, podKind, 0},
	{"kube-scheduler", catalog.Scheduler, podKind, 0},
	{"etcd", catalog.Etcd, podKind, 0},
	{"kubeletconfiguration", catalog.Kubelet, KubeletKind, FirstKubeletPatch},
	{"corednsdeployment", "", "Deployment", 31},
	{"kubeproxydaemonset", catalog.KubeProxy, "DaemonSet", 37},
}

// The types of patch.
const (
	strategicType = "strategic"
	mergeType     = "merge"
	jsonType      = "json"
)

// patchName is a file's name, as TARGET[SUFFIX][+TYPE].EXTENSION.
type patchName struct {
	// target is empty if the name starts with none.
	target target
	// patchType is empty if what follows the plus sign is no type.
	patchType string
	typed     bool
	extension string
}

// parsePatchName reads a name as kubeadm does: a dot ends the suffix, so a type after one is not seen, and the type need only start with a known one.
func parsePatchName(name string) patchName {
	parsed := patchName{patchType: strategicType, extension: path.Ext(name)}
	if at := slices.IndexFunc(targets, func(t target) bool { return strings.HasPrefix(name, t.name) }); at >= 0 {
		parsed.target = targets[at]
	}
	stem, _, _ := strings.Cut(name, ".")
	if _, written, typed := strings.Cut(stem, "+"); typed {
		parsed.patchType, parsed.typed = "", true
		for _, known := range []string{strategicType, mergeType, jsonType} {
			if strings.HasPrefix(written, known) {
				parsed.patchType = known
			}
		}
	}
	return parsed
}

// isRead reports whether kubeadm opens a file of this name, on a release that has the target.
func (n patchName) isRead() bool {
	return n.target.name != "" && (n.extension == ".yaml" || n.extension == ".json")
}

// isPatch reports whether a file is named as kubeadm's patches are. Without a type that may
// be the name of a manifest, or of another tool's patch, and then the folder and the text decide.
func isPatch(file *model.File) bool {
	name := parsePatchName(file.Name)
	switch {
	case file.Format != model.Documents || name.target.name == "" || !signs.NamesDocuments(name.extension):
		return false
	case name.typed:
		return true
	case !strings.Contains(path.Base(file.Folder()), "patch") && !strings.Contains(file.Install, "/patches/"):
		return false
	}
	return name.target.kind != podKind || signs.ContainsAny(file.Text.String(), []string{"spec", "metadata"}) && !strings.Contains(file.Text.String(), "cluster:")
}

// readPatch reads what a patch sets, as an open fragment of its target. That is judged unless a plan applies the patch.
func readPatch(r *frontend.Reader, file *model.File) bool {
	r.MakeHoles(file)
	r.Keep(file)
	target := parsePatchName(file.Name).target
	file.Component, file.Patch, file.Ours = target.component, true, true
	if count, first := placeholder.ControlFlow(file.Text); count > 0 {
		file.Opaque = true
		r.NoteControlFlow(first)
		return true
	}
	var nodes []*yaml.Node
	nodes, file.Broken = yaml.Libyaml.Parse(file.Text)
	for _, node := range nodes {
		if node.Kind == yaml.List {
			node = patch.Apply(r, nil, node)
		} else if !patch.Count(r, node.Span()) {
			break
		}
		document := model.Document{Kind: target.kind, Node: node, File: file, Partial: true}
		if target.kind == KubeletKind {
			document.APIVersion, document.Group = KubeletAPIVersion, signs.GroupOf(KubeletAPIVersion)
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
