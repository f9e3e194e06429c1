// Package component is the front end for the components' own documents, such as a
// KubeletConfiguration or an audit policy, and for kubeconfigs. It only keeps them:
// the join reads each when a launch names its file, and judges the rest on their own.
package component

import (
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// FrontEnd recognises the documents.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words: []string{
			"kubelet", "kubeproxy", "kube-proxy", "kube_proxy", "kube-apiserver", "kube_apiserver", "kube-controller", "kube_controller",
			"kubescheduler", "kube-scheduler", "kube_scheduler", "Kubelet", "KubeProxy", "KubeScheduler", "etcd",
			// Either half of a header may be misspelt, so each is a sign.
			"config.k8", "audit.k8", "apiserver.k8", "admission.k8",
			"EncryptionConfig", "AdmissionConfig", "AuthenticationConfig", "AuthorizationConfig", "EgressSelectorConfig", "PodSecurityConfig",
			"level: Metadata", "level: Request",
		},
		Paths:   []string{"etc/kubernetes/"},
		Folders: []string{"/etc/kubernetes/", "/etc/etcd/", "/var/lib/kubelet/", "/var/lib/kube-proxy/", "/var/lib/kubernetes/"},
		Names: []string{
			"kubelet", "kubeproxy", "kube-proxy", "kube-apiserver", "kube-controller", "kubescheduler", "kube-scheduler",
			"apiserver", "controller-manager", "scheduler.", "etcd.", "audit-policy", "encryption", "admission",
		},
		Groups: []string{"config.k8s.io/", "audit.k8s.io/", "apiserver.k8s.io/", "admission.k8s.io/"},
		Topics: []string{"kubeconfig", "clusters:", "apiserver", "kubecontroller", "kube proxy", "kube controller", "kube scheduler"},
	},
	Shapes: []*frontend.Shape{
		{Match: isKubeconfig, Use: frontend.Auxiliary, LooksOurs: frontend.Never},
		{Match: isConfiguration, Use: frontend.Configuration, LooksOurs: frontend.Always},
	},
	ReadAdded: readAdded,
	Parser: func(_ *model.File, headers []frontend.Header) (yaml.Reader, bool) {
		if isKubeconfig(headers[0]) {
			return yaml.Kubeconfig, true
		}
		return yaml.Component, isConfiguration(headers[0])
	},
}

func isKubeconfig(h frontend.Header) bool {
	return h.Kind == "Config" && h.Group() == "" || h.Kind == "" && h.Has("clusters") && h.Has("contexts", "users")
}

func isConfiguration(h frontend.Header) bool { return h.ConfigurationGroup() != "" }
