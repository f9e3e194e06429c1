package stated_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
)

type files = map[string]string

const (
	kubelet = "KUBELET_EXTRA_ARGS=--v=2"
	cluster = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n"
	on33    = cluster + "kubernetesVersion: v1.33.2"
	pod33   = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - image: registry.k8s.io/kube-apiserver:v1.33.2"
	repo33  = "echo 'deb https://pkgs.k8s.io/core:/stable:/v1.33/deb/ /' > k8s.list"
)

// nearest gives the evidence for a path, such as "v1.33.2 1.30", and requires the same of files that were saved on Windows.
func nearest(t *testing.T, texts files, path string, of model.Distribution) string {
	t.Helper()
	var results []string
	for _, save := range []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\ufeff" + strings.ReplaceAll(text+"\n", "\n", "\r\n") },
	} {
		fsys := fstest.MapFS{}
		for name, text := range texts {
			fsys[name] = &fstest.MapFile{Data: []byte(save(text))}
		}
		opened, err := tree.Open(fsys, tree.Options{})
		if err != nil {
			t.Fatal(err)
		}
		evidence := stated.NewIndex(opened).Nearest(path, of)
		var places []string
		for _, text := range evidence.Texts {
			places = append(places, text.Span().String())
		}
		if evidence.OfClient {
			places = append(places, "of kubectl")
		}
		results = append(results, strings.Join(places, " "))
	}
	if results[0] != results[1] {
		t.Errorf("%v gives %q, but %q with CRLF", texts, results[0], results[1])
	}
	return results[0]
}

func TestWhatAFileStates(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"versions.env", `export KUBE_VERSION="1.33.2" # was 1.30`, "1.33.2"},
		{".env", "K8S_MINOR=1.33", "1.33"},
		{"setup.sh", `KUBE_VERSION="${1:-1.33.2}"`, "1.33.2"},
		{"setup.sh", `: "${KUBE_VERSION:=1.33.2}"`, "1.33.2"},
		{"setup.sh", "VERSION=1.33.2\napt-get install kubeadm=$VERSION-1.1", "1.33.2"},
		{"setup.sh", "V=1.33.2\nM=$(echo $V | cut -d. -f1,2)\ncurl https://pkgs.k8s.io/core:/stable:/v$M/deb/Release.key", "1.33.2"},
		{"setup.sh", "ansible-playbook site.yml -e k8s_version=1.33.2", "1.33.2"},
		{"Makefile", "KUBERNETES_VERSION ?= v1.33.2", "v1.33.2"},
		{"Vagrantfile", `K8S_VERSION = ENV["K8S"] || "1.33.2"`, "1.33.2"},
		{"Taskfile.yml", "vars:\n  KUBERNETES_VERSION: '{{.WANTED | default \"v1.33.2\"}}'", "v1.33.2"},
		{"variables.tf", "variable \"kubernetes_version\" {\n  description = \"At least 1.30\"\n  default = \"1.33.2\"\n}", "1.33.2"},
		{"variables.tf", `variable "k8s_version" { default = "v1.33.x" }`, "v1.33"},
		{"locals.tf", "locals {\n  versions = {\n    cilium = \"1.16.1\"\n    kubernetes = \"1.33.2\"\n  }\n}", "1.33.2"},
		{"main.tf", "locals {\n  release = \"1.33.2\"\n}\nmodule \"nodes\" {\n  kubernetes_version = local.release\n}", "1.33.2"},
		{"vars.yml", "k8s:\n  cni:\n    version: 1.16.1\n  version: &v 1.33.2", "1.33.2"},
		{"vars.json", `{"kubernetes": {"version": "1.33.2"}}`, "1.33.2"},
		{"hosts", "cp-1 ansible_host=10.1.30.4 kube_version=1.33.2", "1.33.2"},
		{"tasks.yml", "- apt: {name: \"kubeadm={{ wanted | default('1.33.2') }}\"}", "1.33.2"},
		{"Dockerfile", "ENV RELEASE v1.33.2\nRUN curl -O https://dl.k8s.io/${RELEASE}/bin/linux/amd64/kubelet", "v1.33.2"},
		{"capi.yaml", "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nspec:\n  topology:\n    version: v1.33.2", "v1.33.2"},
		{"capi.yaml", "apiVersion: cluster.x-k8s.io/v1beta1\nkind: MachineDeployment\nspec:\n  template:\n    spec:\n      version: v1.33.2", "v1.33.2"},
		{"plan.yaml", "apiVersion: upgrade.cattle.io/v1\nkind: Plan\nmetadata:\n  name: kubernetes\nspec:\n  version: v1.33.2", "v1.33.2"},
		{".tool-versions", "golang 1.22.1\nkubeadm 1.33.2\nkubectl 1.34.0", "1.33.2"},
		{"mise.toml", "[tools]\ngo = \"1.22\"\n\"aqua:kubernetes/kubectl\" = \"1.33.2\"", "1.33.2 of kubectl"},
		{".env.example", "KUBERNETES_VERSION=1.33.2", "1.33.2"},
		{"setup.sh", repo33 + "\nkubeadm upgrade apply v1.34.1", "v1.34.1 v1.33"},
		{"setup.sh", "K8S_VERSION=1.30.1\nPINNED=1.33.2\ndnf install kubelet-$PINNED", "1.33.2"},

		{"setup.sh", "VERSION=1.33.2\ncurl -O https://example.test/crictl-$VERSION.tgz", ""},
		{"setup.sh", "K8S_VERSION=v1.33.2\ncurl -O https://dl.k8s.io/release/$K8S_VERSION/bin/linux/amd64/kubectl", ""},
		{"setup.sh", `echo "Set KUBE_VERSION=1.33.2, or run kubeadm upgrade apply v1.33.2"`, ""},
		{"setup.sh", `sed -i 's/KUBE_VERSION=1.32.0/KUBE_VERSION=1.33.2/' .env`, ""},
		{"Makefile", "K8S_VERSION := 1.33.2\ndev:\n\tminikube start --kubernetes-version=$(K8S_VERSION)", ""},
		{"Makefile", "ENVTEST_K8S_VERSION = 1.33.2", ""},
		{"Dockerfile", "ARG K8S_VERSION=v1.33.2", ""},
		{"main.tf", "terraform {\n  required_providers {\n    kubernetes = {\n      version = \"1.13.3\"\n    }\n  }\n}", ""},
		{"main.tf", "provider \"kubernetes\" {\n  version = \"1.13.3\"\n}", ""},
		{"main.tf", "module \"eks\" {\n  kubernetes_version = \"1.33\"\n}", ""},
		{"main.tf", "/*\nkubernetes_version = \"1.33\"\n*/\n// kubernetes_version = \"1.33\"", ""},
		{"vars.yml", "kube_vip_version: 1.33.2\nkube_version_min: 1.30.0\nk3s_version: v1.33.2+k3s1\nkubernetes_version: v1.33.2+rke2r1", ""},
		{"tasks.yml", "- command: date\n  when: kube_version == '1.33.2'", ""},
		{"values.yaml", "kubeVersion: 1.33.2", ""},
		{"plan.yaml", "apiVersion: upgrade.cattle.io/v1\nkind: Plan\nmetadata:\n  name: os\nspec:\n  version: v1.11.2", ""},
		{"provider.yaml", "apiVersion: operator.cluster.x-k8s.io/v1alpha2\nkind: CoreProvider\nspec:\n  version: v1.10.2", ""},
		{"hosted.yaml", strings.Replace(pod33, "Pod", "Deployment", 1), ""},
		{".gitlab-ci.yml", "variables:\n  K8S_VERSION: 1.33.2", ""},
		{"README.md", repo33, ""},
	} {
		if got := nearest(t, files{c.name: c.text, "kubelet": kubelet}, "kubelet", model.Upstream); got != c.want {
			t.Errorf("%s with %q states %q, want %q", c.name, c.text, got, c.want)
		}
	}
}

func TestWhereAStatementReaches(t *testing.T) {
	for _, c := range []struct {
		from, text, to, toText string
		reaches                bool
	}{
		{"scripts/install.sh", repo33, "templates/kubeadm.yaml", cluster, true},
		{"prepare-pis/install.sh", repo33, "homelab/kubeadm.yaml", cluster, true},
		{"cluster/kubeadm.yaml", on33, "nodes/pi/etc/default/kubelet", kubelet, true},
		{"kubeadm.yaml", on33, "pi/etc/default/kubelet", kubelet, true},
		{"master-1/etc/kubernetes/manifests/api.yaml", pod33, "worker-2/etc/default/kubelet", kubelet, true},
		{"clusters/versions.env", "KUBE_VERSION=1.33", "clusters/east/kubelet", kubelet, true},
		{"clusters/east.env", "KUBE_VERSION=1.33", "clusters/east/kubelet", kubelet, true},
		{"vars/production.yml", "kube_version: 1.33", "clusters/prod/kubelet", kubelet, true},
		{"envs/prod/terraform.tfvars", `kube_version = "1.33"`, "modules/node/kubelet.tftpl", kubelet, true},
		{"examples/ha/install.sh", repo33, "examples/ha/kubelet", kubelet, true},
		{"install.sh", repo33, "kubeadm-1.33.yaml", cluster, true},
		{"install.sh", repo33, "clusters/test/kubelet", kubelet, true},

		{"clusters/prod/kubeadm.yaml", on33, "clusters/lab/kubelet", kubelet, false},
		{"clusters/east/versions.env", "KUBE_VERSION=1.33", "clusters/west/nodes/pi/etc/default/kubelet", kubelet, false},
		{"clusters/prod/versions.env", "KUBE_VERSION=1.33", "clusters/prod-eu/kubelet", kubelet, false},
		{"terraform/prod/terraform.tfvars", `kube_version = "1.33"`, "nodes/staging/kubelet", kubelet, false},
		{"prod.env", "KUBE_VERSION=1.33", "kubeadm-lab.yaml", cluster, false},
		{"east/kubeadm.yaml", on33, "west/etc/default/kubelet", kubelet, false},
		{"cluster1/kubeadm.yaml", on33, "cluster2/kubelet", kubelet, false},
		{"east.yaml", on33, "west.yaml", cluster, false},
		{"eks/terraform.tfvars", `kube_version = "1.33"`, "kubeadm.yaml", cluster, false},
		{"docs/install.sh", repo33, "kubelet", kubelet, false},
		{"examples/ha/install.sh", repo33, "kubelet", kubelet, false},
		{"roles/node/molecule/default/converge.yml", "kube_version: 1.33", "roles/node/files/kubelet", kubelet, false},
		{".github/workflows/e2e.yml", "kube_version: 1.33", "kubelet", kubelet, false},
		{"etc/kubernetes/tmp/api.yaml", pod33, "etc/default/kubelet", kubelet, false},
		{"install.sh", repo33, "configs/1.28/kubelet", kubelet, false},
		{"install.sh", repo33, "old/kubelet", kubelet, false},
		{"kind.yaml", "nodes:\n- image: kindest/node:v1.33.2", "kubelet", kubelet, false},
	} {
		if got := nearest(t, files{c.from: c.text, c.to: c.toText}, c.to, model.Upstream); strings.Contains(got, "1.33") != c.reaches {
			t.Errorf("%s gives %s the version %q", c.from, c.to, got)
		}
	}
}

func TestWhichStatementWins(t *testing.T) {
	for name, c := range map[string]struct {
		files
		path, want string
	}{
		"the nearest": {files{"versions.env": "KUBE_VERSION=1.30", "east/versions.env": "KUBE_VERSION=1.33"}, "east/kubelet", "1.33"},
		"the variable that the file uses": {
			files{"versions.env": "MAIN=1.33.2", "init/other.sh": "K8S_VERSION=1.30.1", "init/kubeadm.yaml": cluster + "kubernetesVersion: v${MAIN}"},
			"init/kubeadm.yaml", "1.33.2",
		},
		"a value over its default": {
			files{"node/variables.tf": `variable "kube_version" { default = "1.30" }`, "terraform.tfvars": `kube_version = "1.33"`}, "node/kubelet", "1.33",
		},
		"no default that a label overrides": {
			files{"roles/node/defaults/main.yml": "kube_version: 1.30", "group_vars/all.yml": "kube_version: latest"}, "roles/node/kubelet", "",
		},
		"a default beside another variable": {
			files{"node/upgrade.sh": "KUBE_VERSION=${1:-1.30}", "install.sh": repo33}, "node/kubelet", "v1.33 1.30",
		},
		"a script's own default": {
			files{"node.sh": "V=${V:-1.33}\napt install kubelet=$V", "other.sh": "V=1.30\napt install kubelet=$V"}, "node.sh", "1.33",
		},
		"a real file over a sample": {files{"node/.env.example": "KUBE_VERSION=1.30", ".env": "KUBE_VERSION=1.33"}, "node/kubelet", "1.33"},
		"anything over kubectl":     {files{"node/.tool-versions": "kubectl 1.30.1", "install.sh": repo33}, "node/kubelet", "v1.33"},
		"all clusters for a shared file": {
			files{"inventories/east/hosts": "kube_version=1.30", "inventories/west/hosts": "kube_version=1.33"}, "roles/node/kubelet", "1.33 1.30",
		},
		"nothing for an inventory without one": {
			files{"inventories/east/hosts": "kube_version=1.30", "inventories/west/hosts": "[all]"}, "inventories/west", "",
		},
		"what lies in a folder": {files{"ansible/vars/main.yml": "kube_version: 1.33", "versions.env": "KUBE_VERSION=1.30"}, "ansible", "1.33"},
	} {
		if got := nearest(t, c.files, c.path, model.Upstream); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEachDistributionHasItsOwnVersion(t *testing.T) {
	texts := files{
		"Makefile":     "K8S_VERSION = v1.30.1\nup:\n\tkind create cluster --image kindest/node:$(K8S_VERSION)",
		"variables.tf": "variable \"install_k3s_version\" {\n  default = \"v1.31.4+k3s1\"\n}",
		"fetch.sh":     "curl -O https://github.com/rancher/rke2/releases/download/v1.32.1%2Brke2r1/rke2.linux-amd64.tar.gz",
		"install.sh":   repo33,
	}
	for of, want := range map[model.Distribution]string{model.KindNodes: "v1.30.1", model.K3s: "v1.31.4", model.RKE2: "v1.32.1", model.Upstream: "v1.33"} {
		if got := nearest(t, texts, "config.yaml", of); got != want {
			t.Errorf("%q is on %q, want %q", of, got, want)
		}
	}
}

// TestManyNodesCostNoMoreEach holds a look-up to the same work, however many other nodes state a version.
func TestManyNodesCostNoMoreEach(t *testing.T) {
	allocations := func(nodes int) float64 {
		fsys := fstest.MapFS{"nodes/bare/etc/default/kubelet": {Data: []byte(kubelet)}}
		for i := range nodes {
			fsys[fmt.Sprintf("nodes/n%d/etc/kubernetes/manifests/api.yaml", i)] = &fstest.MapFile{Data: []byte(pod33)}
		}
		opened, err := tree.Open(fsys, tree.Options{})
		if err != nil {
			t.Fatal(err)
		}
		index := stated.NewIndex(opened)
		asked := 0
		return testing.AllocsPerRun(20, func() {
			if asked++; len(index.Nearest(fmt.Sprintf("nodes/bare/etc/%d", asked), model.Upstream).Texts) != 1 {
				t.Error("the other nodes give no version")
			}
		})
	}
	if few, many := allocations(3), allocations(200); many > 2*few {
		t.Errorf("a look-up makes %v allocations among 3 nodes, and %v among 200", few, many)
	}
}

func FuzzNearest(f *testing.F) {
	for _, text := range []string{on33, pod33, repo33, "kubelet={{ '' || 1.30 }}", "a: {b: {default: ${1:-1.30}}}", "ENV V 1.30\n{#\nkubeadm-$V"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fsys := fstest.MapFS{"a/vars.yml": {Data: []byte(text)}, "setup.sh": {Data: []byte(text)}, "mise.toml": {Data: []byte(text)}}
		opened, err := tree.Open(fsys, tree.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range stated.NewIndex(opened).Nearest("setup.sh", model.Upstream).Texts {
			if !found.Literal() || model.StatedVersion(found, model.TreeVersion).IsZero() {
				t.Errorf("%q is no version that the file holds", found)
			}
		}
	})
}
