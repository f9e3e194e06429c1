package model

import "github.com/kubevet/kubevet/engine/internal/base/source"

// Provider is a program that completes a kubeadm configuration before it runs kubeadm.
type Provider string

// The providers.
const (
	NoProvider Provider = ""
	Kind       Provider = "kind"
	ClusterAPI Provider = "cluster-api"
)

// Kubeadm is the configuration of one run of kubeadm.
type Kubeadm struct {
	// From is the file that paths are resolved from. Its Machine is the node.
	From *File
	// Documents are kubeadm's own kinds, and the KubeletConfiguration and
	// KubeProxyConfiguration that go with them. Patches of one kind are merged.
	Documents []Document
	Provider  Provider
	// Version is the Kubernetes version that the provider states.
	Version source.Text
	// OnlyFor, if set, is the kubeadm API version that the provider must pick for
	// these documents to apply.
	OnlyFor string
}
