package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
)

func unitIn(machine string, component catalog.Component) string {
	return fmt.Sprintf("-- %s/etc/systemd/system/%s.service --\n[Service]\nExecStart=/usr/bin/%[2]s --v=2\n", machine, component)
}

func clusterAt(path string) string {
	return "-- " + path + " --\napiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n"
}

func inventoryOf(name, hosts string) string {
	return "-- inventories/" + name + "/hosts --\n" + hosts
}

const twoPlays = `-- site.yml --
- hosts: masters
  tasks:
  - copy: {dest: /etc/systemd/system/kube-apiserver.service, content: "[Service]\nExecStart=/usr/bin/kube-apiserver --v=2\n"}
- hosts: workers
  tasks:
  - copy: {dest: /etc/systemd/system/kube-proxy.service, content: "[Service]\nExecStart=/usr/bin/kube-proxy --v=2\n"}
`

func TestProxySeesTheAPIServersOfItsOwnCluster(t *testing.T) {
	proxy := unitIn("worker-1", catalog.KubeProxy)
	for name, test := range map[string]struct {
		archive string
		want    []string
	}{
		"its own machine":        {proxy + unitIn("worker-1", catalog.APIServer), []string{"local sure"}},
		"machines beside it":     {proxy + unitIn("master-1", catalog.APIServer) + unitIn("master-2", catalog.APIServer), []string{"", ""}},
		"a kubeadm file on it":   {proxy + clusterAt("worker-1/etc/kubernetes/kubeadm.yaml"), []string{"local sure"}},
		"a kubeadm file above":   {unitIn("any/name", catalog.KubeProxy) + clusterAt("kubeadm.yaml"), []string{""}},
		"either of two":          {proxy + clusterAt("a.yaml") + clusterAt("b.yaml"), nil},
		"the one of its stage":   {unitIn("prod/worker-1", catalog.KubeProxy) + clusterAt("kubeadm-prod.yaml") + clusterAt("kubeadm-dev.yaml"), []string{""}},
		"another folder's":       {proxy + clusterAt("paris/kubeadm.yaml"), nil},
		"none from a test":       {unitIn("test/worker-1", catalog.KubeProxy) + clusterAt("kubeadm.yaml"), nil},
		"its inventory":          {twoPlays + inventoryOf("a", "[masters]\nm1\n[workers]\nw1\n"), []string{"sure"}},
		"none of another's list": {twoPlays + inventoryOf("a", "[workers]\nw1\n") + inventoryOf("b", "[masters]\nm1\n"), nil},
	} {
		var got []string
		for _, fellow := range checktest.Component(t, catalog.KubeProxy, "1.34", test.archive).Fellows[catalog.APIServer] {
			got = append(got, strings.TrimSpace(map[bool]string{true: "local "}[fellow.Local]+map[bool]string{true: "sure"}[fellow.Sure]))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAFleetSeesItsControlPlaneAndNotItself(t *testing.T) {
	for workers, want := range map[int]int{32: 31, 33: 0} {
		units := []string{unitIn("master-1", catalog.APIServer)}
		for n := range workers {
			units = append(units, unitIn(fmt.Sprint("worker-", n), catalog.Kubelet))
		}
		fellows := checktest.Component(t, catalog.Kubelet, "1.34", strings.Join(units, "")).Fellows
		if len(fellows[catalog.Kubelet]) != want || len(fellows[catalog.APIServer]) != 1 {
			t.Errorf("one of %d kubelets sees %d others and %d API servers", workers, len(fellows[catalog.Kubelet]), len(fellows[catalog.APIServer]))
		}
	}
}
