package effective

import (
	"cmp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Reader returns the component that reads a document, or "" if it is none's.
// A kubeconfig has none, as any component may read it. Nor have kubeadm's kinds, which describe a cluster.
func Reader(document model.Document) catalog.Component {
	group, kind := document.Group, canonical(document).Kind
	if kind == model.EtcdConfiguration {
		return catalog.Etcd
	}
	if group == "" {
		return ""
	}
	if kind != "" && len(catalog.APIVersions(kind)) == 0 {
		if kind = cmp.Or(schema.MeantKind(group+"/", kind), onlyKind(group)); kind == "" {
			return ""
		}
	}
	isWhole := !document.Partial && !document.Node.Open
	for _, component := range catalog.Components() {
		if kind != "" && kind == component.ConfigKind || kind == "" && group == component.ConfigGroup && isWhole {
			return component.Name
		}
	}
	switch {
	case kind == kubeconfigKind || kind == "" && (!isWhole || isTracing(document)):
		return ""
	case group == catalog.Kubelet.Descriptor().ConfigGroup:
		return catalog.Kubelet
	case group == "audit.k8s.io", strings.HasPrefix(group, "apiserver."), strings.Contains(group, ".admission."):
		return catalog.APIServer
	default:
		return ""
	}
}

// onlyKind returns the kind of a group that has just one kind of file. Any other kind in that group is a misspelling of it.
func onlyKind(group string) string {
	switch group {
	case "audit.k8s.io":
		return "Policy"
	case catalog.KubeProxy.Descriptor().ConfigGroup:
		return catalog.KubeProxy.ConfigKind()
	default:
		return ""
	}
}

// isTracing reports the one document of the API server's own group that needs no kind.
func isTracing(document model.Document) bool {
	return document.Node.Get("endpoint") != nil || document.Node.Get("samplingRatePerMillion") != nil
}

// Lone returns a launch for a document that nothing in the tree names, or nil if no component reads it.
func Lone(document model.Document) *model.Launch {
	component := Reader(document)
	if component == "" {
		return nil
	}
	head := headOf(document.Node)
	return &model.Launch{
		Component: component,
		From:      document.File,
		Anchor:    head.Place(),
		Extent:    model.Part,
		Why:       "its command line is not in the tree",
		Config:    []model.Document{document},
	}
}
