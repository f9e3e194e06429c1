package effective

import (
	"cmp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Reader returns the component that reads a document, or "" if it is none's.
// A kubeconfig says nothing of its reader, and kubeadm's kinds are a cluster's.
func Reader(document model.Document) catalog.Component {
	group, kind := document.Group, canonical(document).Kind
	if group == "" {
		return ""
	}
	if kind != "" && len(catalog.APIVersions(kind)) == 0 {
		if kind = cmp.Or(schema.MeantKind(group+"/", kind), onlyKinds[group]); kind == "" {
			return ""
		}
	}
	for _, component := range []catalog.Component{catalog.Kubelet, catalog.KubeProxy, catalog.Scheduler} {
		if kind == component.ConfigKind() || kind == "" && group == configGroups[component] && !document.Partial && !document.Node.Open {
			return component
		}
	}
	switch {
	case kind == kubeconfigKind || kind == "" && (document.Partial || document.Node.Open || isTracing(document)):
		return ""
	case group == configGroups[catalog.Kubelet]:
		return catalog.Kubelet
	case group == "audit.k8s.io", strings.HasPrefix(group, "apiserver."), strings.Contains(group, ".admission."):
		return catalog.APIServer
	default:
		return ""
	}
}

var configGroups = map[catalog.Component]string{
	catalog.Kubelet: "kubelet.config.k8s.io", catalog.KubeProxy: "kubeproxy.config.k8s.io", catalog.Scheduler: "kubescheduler.config.k8s.io",
}

// onlyKinds holds the groups that have one kind of file, which any other kind must be meant for.
var onlyKinds = map[string]string{"audit.k8s.io": "Policy", configGroups[catalog.KubeProxy]: catalog.KubeProxy.ConfigKind()}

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
