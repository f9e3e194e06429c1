package kubeadm_test

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
)

const (
	cluster = "-- kubeadm.yaml --\napiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\n"
	node    = "-- kubeadm.yaml --\napiVersion: kubeadm.k8s.io/v1beta3\nkind: InitConfiguration\n"
	kubelet = "---\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	proxy   = "---\napiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\n"
)

func TestExpand(t *testing.T) {
	authorization := cluster + "apiServer: {extraArgs: {authorization-config: /a}}\n"
	socket := node + "nodeRegistration: {criSocket: /run/cri.sock}\n"
	for name, test := range map[string]struct {
		component        catalog.Component
		version, archive string
		want             map[string]string
	}{
		"an extra argument replaces the generated one": {catalog.APIServer, "1.30", cluster + "apiServer: {extraArgs: {enable-admission-plugins: AlwaysPullImages}}\n", map[string]string{
			"closed": "true", "flags.enable-admission-plugins": `["AlwaysPullImages"]`, "flags.authorization-mode": `["Node","RBAC"]`,
		}},
		"a file of authorizers drops the modes":     {catalog.APIServer, "1.30", authorization, map[string]string{"flags.authorization-mode": "[]"}},
		"it did not in the release that brought it": {catalog.APIServer, "1.29", authorization, map[string]string{"flags.authorization-mode": `["Node","RBAC"]`}},
		"a detected address is unknown":             {catalog.APIServer, "1.30", cluster, map[string]string{"flags.advertise-address": "null"}},
		"a patch folder outside the tree opens a component": {catalog.Scheduler, "1.30", node + "patches: {directory: /p}\n---\napiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\n", map[string]string{
			"closed": "false",
		}},
		"the kubelet's file is filled in": {catalog.Kubelet, "1.30", cluster + "networking: {serviceSubnet: 10.32.0.0/24}\n" + kubelet + "rotateCertificates: false\n", map[string]string{
			"config.clusterDNS": `["10.32.0.10"]`, "config.cgroupDriver": `"systemd"`, "config.rotateCertificates": "true",
		}},
		"the socket is a flag": {catalog.Kubelet, "1.33", socket, map[string]string{"flags.container-runtime-endpoint": `"unix:///run/cri.sock"`}},
		"and later overrides the field": {catalog.Kubelet, "1.34", socket + kubelet + "containerRuntimeEndpoint: unix:///other\n", map[string]string{
			"config.containerRuntimeEndpoint": `"unix:///run/cri.sock"`,
		}},
		"a space splits a kubelet's argument": {catalog.Kubelet, "1.30", node + "nodeRegistration: {kubeletExtraArgs: {node-ip: a --max-pods=3}}\n", map[string]string{
			"flags.node-ip": `"a"`, "config.maxPods": "3",
		}},
		"kube-proxy gets the pod subnet": {catalog.KubeProxy, "1.30", cluster + "networking: {podSubnet: 10.244.0.0/16}\n" + proxy, map[string]string{
			"config.clusterCIDR": `"10.244.0.0/16"`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.Expect(t, checktest.Component(t, test.component, test.version, test.archive), test.want)
		})
	}
}

func TestAStockClusterHasNoFindings(t *testing.T) {
	for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
		version := "v1beta4"
		if minor < 22 {
			version = "v1beta2"
		} else if minor < 31 {
			version = "v1beta3"
		}
		head := "---\napiVersion: kubeadm.k8s.io/" + version
		config := "-- kubeadm.yaml --\n" + head + "\nkind: InitConfiguration\nnodeRegistration: {name: node1, criSocket: /run/cri.sock}\n" +
			head + "\nkind: ClusterConfiguration\nnetworking: {podSubnet: 10.244.0.0/16}\n" + kubelet + proxy
		result := checktest.Run(t, checktest.Options(t, minor.String(), config))
		for _, finding := range result.Findings {
			t.Errorf("%s: %s", minor, finding.Message)
		}
		if result.Components != 7 {
			t.Errorf("%s has %d components", minor, result.Components)
		}
	}
}
