package mention_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/mention"
)

func TestVersionsIn(t *testing.T) {
	for states, texts := range map[bool][]string{
		true: {
			"kube_version: v1.22.3", `{"kubernetesVersion": "1.22"}`, "n1 ansible_host=10.1.30.4 k8s_version=1.22.0", "k8s::version: '1.22.0'",
			"export KUBE_VERSION=${KUBE_VERSION:-1.22.1}", `kube_version: "{{ wanted | default('1.22.0') }}"`, "kube_version_prod: 1.22",
			"kubernetes:\n  role: worker\n  version: 1.22.0", "kubernetes: {role: worker, version: 1.22.0}", "k8s_versions:\n  old: 1.22.0",
			"class k8s (\n  Boolean $swap = false,\n  String $version = '1.22.0',\n) {}", "class { 'k8s':\n  version => '1.22.0',\n}",
			"variable \"kubernetes_version\" {\n  default = \"1.22\"\n}", "env:\n- name: KUBE_VERSION\n  value: \"1.22\"",
			"apt-get install kubelet=1.22.4-00", "dnf install kubeadm-1.22.4", "image: kindest/node:v1.22.17", "kubeadm init --kubernetes-version stable-1.22",
			"deb https://pkgs.k8s.io/core:/stable:/v1.22/deb/ /", "curl https://dl.k8s.io/release/v1.22.0/bin/linux/amd64/kubelet",
			"apiVersion: cluster.x-k8s.io/v1beta1\nspec:\n  topology:\n    version: v1.22.0",
		},
		false: {
			"kube_vip_version: 1.22.0", "kubernetes:\n  cni:\n    version: 1.22.0", "image: registry.k8s.io/coredns/coredns:v1.22.0", "version: 1.22.0",
			"# kube_version: 1.22.0", "kube_version_min_required: 1.22.0", "when: kube_version is version('1.22', '>=')", "when: kube_version == '1.22'",
			"if versioncmp($k8s::version, '1.22') < 0 {", "kubeVersion: '>=1.22'", "kubectl_version: 1.22.0", "kubelet: 10.1.22.4",
		},
	} {
		for _, text := range texts {
			for _, saved := range []string{text, strings.ReplaceAll(text+"\n", "\n", "\r\n")} {
				got := mention.VersionsIn(source.NewFile("values", []byte(saved)))
				if len(got) > 0 != states || slices.ContainsFunc(got, func(v mention.Version) bool { return v.Minor != 22 }) {
					t.Errorf("%q states %v", saved, got)
				}
			}
		}
	}
}
