package stated_test

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/model/stated"
)

func TestNames(t *testing.T) {
	for want, names := range map[[2]bool][]string{
		{true, true}: {"kube_version", "K8S_VER", "kubernetesVersion", "kubernetes.version", "k8s_worker_release", "kubeadm-version", "KUBEVERSION"},
		{true, false}: {
			"k8s_cluster_kubernetes_version", "kubernetes_minor_version", "KUBE_LATEST", "K8S_MINOR", "kube_version_full", "kubeadm_kubernetesversion",
			"pillar.kubernetes.version", "kubernetes_version_rhel_package", "pin_kube_version",
		},
		{false, false}: {
			"kube_vip_version", "kubernetes_cni_version", "kubernetes_dashboard_version", "k8s_cluster_containerd_version", "etcd_version", "version",
			"kubectl_version", "kube_version_min_required", "min_k8s_version", "python_kubernetes_version", "ENVTEST_K8S_VERSION", "kubeadm_config_version",
			"kubeedge_version", "minikube_version", "kube_version_check", "kubernetes_package", "kube_cluster", "kubeadm_api_version",
		},
	} {
		for _, name := range names {
			if got := [2]bool{stated.Names(name), stated.NamesPlainly(name)}; got != want {
				t.Errorf("%s names the version, and does so plainly: %v, want %v", name, got, want)
			}
		}
	}
}
