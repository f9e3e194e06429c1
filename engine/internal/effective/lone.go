package effective

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/effective/schema"
	"github.com/kubevet/kubevet/engine/internal/fragment"
)

// Reader returns the component that reads a document, or "" if it is none's.
// A kubeconfig says nothing of its reader, and kubeadm's kinds are a cluster's.
func Reader(document fragment.Document) catalog.Component {
	group, _, _ := strings.Cut(document.APIVersion, "/")
	kind := canonical(document).Kind
	if kind != "" && len(catalog.APIVersions(kind)) == 0 {
		kind = schema.MeantKind(document.APIVersion, kind)
	}
	for _, component := range []catalog.Component{catalog.Kubelet, catalog.KubeProxy, catalog.Scheduler} {
		// Other projects have kinds of the same names, in groups of their own.
		if kind == component.ConfigKind() && (!strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")) {
			return component
		}
	}
	switch {
	case len(catalog.APIVersions(kind)) == 0 || kind == kubeconfigKind:
		return ""
	case group == "kubelet.config.k8s.io":
		return catalog.Kubelet
	case group == "audit.k8s.io", strings.HasPrefix(group, "apiserver.") && strings.HasSuffix(group, ".k8s.io"),
		strings.Contains(group, ".admission.") && strings.HasSuffix(group, ".k8s.io"), canonical(document).Kind != document.Kind:
		return catalog.APIServer
	default:
		return ""
	}
}

// Lone returns a launch for a document that nothing in the tree names, or nil if no component reads it.
func Lone(document fragment.Document) *fragment.Launch {
	component := Reader(document)
	if component == "" {
		return nil
	}
	head := headOf(document.Node)
	return &fragment.Launch{
		Component: component,
		From:      document.File,
		Anchor:    head.Place(),
		Extent:    fragment.Part,
		Why:       "its command line is not in the tree",
		Config:    []fragment.Document{document},
	}
}
