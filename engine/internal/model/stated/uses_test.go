package stated_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
)

func TestUses(t *testing.T) {
	for text, want := range map[string]string{
		"deb https://pkgs.k8s.io/core:/stable:/v1.33/deb/ /":                              "v1.33",
		"baseurl=https://mirror.test/kubernetes-new/core/stable/v{{ minor | trim }}/rpm/": "v{{ minor | trim }}",
		`url "https://pkgs.k8s.io/core:/stable:/v${V%.*}/deb/Release.key"`:                "v${V%.*}",
		`apt-get install kubelet='1.33.3-*' kubeadm="$V-*" kubectl=1.32.0`:                "1.33.3-*;$V-*",
		`- "kubelet-{{k8s}}-0"`: "{{k8s}}-0",
		"https://dl.k8s.io/release/${var.x}/bin/linux/amd64/kubeadm":                         "${var.x}",
		"kubeadm init --kubernetes-version stable-1.30 --v=5":                                "stable-1.30",
		"kubeadm upgrade apply -y v1.31.2":                                                   "v1.31.2",
		`kubernetesVersion: "v<%= @release %>" # as 1.29 was`:                                "v<%= @release %>",
		"image: registry.k8s.io/kube-apiserver:v1.30.1@sha256:ab":                            "v1.30.1",
		"image: kindest/node:v1.29.0":                                                        "v1.29.0",
		"# kubernetesVersion: v1.30.0\n{#\nkubelet=1.29.0\n#}\nkubernetesVersion: v1.31.0\n": "v1.31.0",

		"https://dl.k8s.io/release/v1.30.0/bin/linux/amd64/kubectl":    "",
		"https://dl.k8s.io/release/stable.txt":                         "",
		"https://pkgs.k8s.io/addons:/cri-o:/stable:/v1.30/deb/":        "",
		"kubernetesVersion: stable":                                    "",
		"kubeadm init --config kubeadm-1.30.yaml":                      "",
		"dest: /etc/kubelet-{{ host }}.conf":                           "",
		"image: example.test/virtual-kubelet-1.11.0":                   "",
		"image: registry.k8s.io/scheduler-plugins/kube-scheduler:v0.3": "",
		"minikube start --kubernetes-version=v1.30.0":                  "",
		"kubelet=1.30.2.4":                                             "",
	} {
		for _, saved := range []string{text, strings.ReplaceAll(text+"\n", "\n", "\r\n")} {
			var got []string
			for _, use := range stated.Uses(source.NewFile("file", []byte(saved)).Text()) {
				got = append(got, use.Span().String())
			}
			if strings.Join(got, ";") != want {
				t.Errorf("%q uses %q, want %q", saved, got, want)
			}
		}
	}
}
