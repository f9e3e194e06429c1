// Package rke1 is the front end for RKE, which runs each component in a Docker container.
//
// Its cluster.yml has a section for each component below services, and every node gets the same. Rancher
// keeps the same settings under rancher_kubernetes_engine_config, where it spells the keys in other ways too.
package rke1

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const (
	rke1 catalog.Component = "rke1"

	wrapperKey      = "rancher_kubernetes_engine_config"
	wrapperKeyInAPI = "rancherKubernetesEngineConfig"
)

// FrontEnd reads RKE.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words:    []string{"kube-api:", "kube-controller:", "kubeproxy:", "controlplane", "-rancher1-", "-rancher2-", wrapperKey, wrapperKeyInAPI},
		Sections: []string{"services.kubelet", "services.kubeproxy", "services.kube-api", "services.kube-controller"},
		Keys:     []string{"kube-api", "kube-controller", wrapperKey, wrapperKeyInAPI},
	},
	Shapes: []*frontend.Shape{
		{Match: isCluster, Read: readFile, LooksOurs: looksOurs, Use: frontend.General},
		{Match: func(h frontend.Header) bool { return h.Kind == "" && h.Has(wrapperKey) }, Read: readInner, LooksOurs: frontend.Always},
	},
	ReadInner: readInner,
}

func isCluster(h frontend.Header) bool {
	return h.Kind == "" && h.Has("services") && h.Has("nodes", "kubernetes_version")
}

func looksOurs(_ frontend.Header, content string) bool {
	return signs.ContainsAny(content, []string{"kube-api:", "kube-controller:", "-rancher"}) || strings.Contains(content, "extra_args:") && strings.Contains(content, "controlplane")
}

func readFile(d *frontend.Documents, document *yaml.Node) bool {
	hasRoles := slices.ContainsFunc(document.Get("nodes").Elements(), func(node *yaml.Node) bool { return node.Get("address") != nil && node.Get("role").Is(yaml.List) })
	return (hasRoles || strings.Contains(document.Get("kubernetes_version").String(), "-rancher") || hasOwnServices(document)) && read(d, document, false)
}

// hasOwnServices reports whether a map's services can only be RKE's.
func hasOwnServices(node *yaml.Node) bool {
	return slices.ContainsFunc(node.Get("services").Members(), func(entry yaml.Entry) bool {
		// Other programs have a scheduler or an etcd too.
		return services[entry.Key.String()] != "" && strings.HasPrefix(entry.Key.String(), "kube") && cmp.Or(entry.Value.Get("extra_args"), entry.Value.Get("extra_binds"), entry.Value.Get("audit_log"), entry.Value.Get("secrets_encryption_config")) != nil
	})
}

// readInner reads the settings inside Rancher's documents, or in those of any program that passes them on.
func readInner(d *frontend.Documents, node *yaml.Node) bool {
	if wrapped := cmp.Or(node.Get(wrapperKey), node.Get(wrapperKeyInAPI)); wrapped.Is(yaml.Map) {
		return read(d, wrapped, true)
	}
	// The search goes on to the map that is wrapped, which has been read by then.
	isRead := len(d.Set.Plans) > 0 && node.Get("services") != nil && d.Set.Plans[len(d.Set.Plans)-1].From.Text.Span() == node.Span()
	return !isRead && hasOwnServices(node) && read(d, node, true)
}
