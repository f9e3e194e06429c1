package kind

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// isCluster accepts kind's Cluster, with its header as it is meant.
func isCluster(h frontend.Header) bool {
	switch {
	case h.Kind == "" && h.Has("kubeadmConfigPatches"):
		return true
	case h.Group() == "" && !strings.Contains(h.APIVersion, "."):
		return h.Kind == "Cluster" && h.Has("nodes", "kubeadmConfigPatches") && !h.Has("metadata", "spec")
	}
	return frontend.MisspellsGroup(h.APIVersion, group) && (h.Kind == "" || suggest.Resembles(h.Kind, "Cluster") != "")
}

// isOld reports whether a document has one of the API versions that kind had before its present group.
func isOld(h frontend.Header) bool {
	return h.APIVersion == "kind.sigs.k8s.io/v1alpha2" || h.APIVersion == "kind.sigs.k8s.io/v1alpha3"
}

// checkHeader reports a header that kind refuses. A document without one is appended to another.
func checkHeader(d *frontend.Documents, node *yaml.Node) {
	switch h := frontend.HeaderOf(node); {
	case h.APIVersion == "" && h.Kind == "":
	case isOld(h):
		d.CheckHeader(node, "kind", "Cluster", h.APIVersion)
	default:
		d.CheckHeader(node, "kind", "Cluster", apiVersion)
	}
}
