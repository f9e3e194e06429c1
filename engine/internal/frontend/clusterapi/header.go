package clusterapi

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// groups holds the API group of each of Cluster API's kinds that has kubeadm's settings.
var groups = map[string]string{
	"KubeadmConfig": "bootstrap.cluster.x-k8s.io", "KubeadmConfigTemplate": "bootstrap.cluster.x-k8s.io",
	"KubeadmControlPlane": "controlplane.cluster.x-k8s.io", "KubeadmControlPlaneTemplate": "controlplane.cluster.x-k8s.io",
}

// meantKind returns the one of those kinds that a header is meant to have, or "".
func meantKind(h frontend.Header) string {
	if !strings.HasPrefix(h.Kind, "K") && !strings.HasPrefix(h.Kind, "k") {
		return ""
	}
	kind := suggest.Resembles(h.Kind, slices.Sorted(maps.Keys(groups))...)
	if kind == "" || strings.Contains(h.Group(), ".") && !strings.HasSuffix(h.Group(), "cluster.x-k8s.io") && !frontend.MisspellsGroup(h.APIVersion, groups[kind]) {
		return ""
	}
	return kind
}

var wellFormedVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`) })

// checkHeader reports a slip in the header of one of those kinds, and whether there is one.
func checkHeader(d *frontend.Documents, node *yaml.Node) bool {
	h := frontend.HeaderOf(node)
	kind := meantKind(h)
	_, version, _ := strings.Cut(h.APIVersion, "/")
	if kind == "" || !h.Has("spec") || h.APIVersion == "" && frontend.LiesAmongPatches(d.File.Place) {
		return false
	}
	if !wellFormedVersion().MatchString(version) {
		version = "v1beta2"
	}
	return d.CheckHeader(node, "Kubernetes", kind, groups[kind]+"/"+version)
}
