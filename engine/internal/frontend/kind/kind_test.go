package kind_test

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
)

const header = "-- kind.yaml --\nkind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n"

func TestAStockClusterHasNoFindings(t *testing.T) {
	for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
		for _, family := range []string{"ipv4", "ipv6"} {
			config := header + "networking: {ipFamily: " + family + "}\nnodes: [{role: control-plane}, {role: control-plane}, {role: worker}]\n"
			for _, finding := range checktest.Run(t, checktest.Options(t, minor.String(), config)).Findings {
				t.Errorf("%s with %s: %s", minor, family, finding.Message)
			}
		}
	}
}

func TestTemplate(t *testing.T) {
	patches := func(patch string) string { return header + "kubeadmConfigPatches:\n- '" + patch + "'\n" }
	for name, test := range map[string]struct {
		component        catalog.Component
		version, archive string
		want             map[string]string
	}{
		"the kubelet": {catalog.Kubelet, "1.24", header, map[string]string{
			"closed": "true", "config.cgroupDriver": `"systemd"`, "config.cgroupRoot": `"/kubelet"`, "config.clusterDNS": `["10.96.0.10"]`,
		}},
		"an older kubelet": {catalog.Kubelet, "1.23", header, map[string]string{"config.cgroupDriver": `"cgroupfs"`}},
		"a mount over its unit": {catalog.Kubelet, "1.34", header + "nodes: [{extraMounts: [{hostPath: a, containerPath: /etc/default/kubelet}]}]\n", map[string]string{
			"closed": "false",
		}},
		"thresholds merge": {catalog.Kubelet, "1.34", patches("{kind: KubeletConfiguration, evictionHard: {nodefs.available: null, pid.available: 1%}}"), map[string]string{
			"config.evictionHard": `{"imagefs.available":"0%","nodefs.inodesFree":"0%","pid.available":"1%"}`,
		}},
		"IPv6": {catalog.Scheduler, "1.36", header + "networking: {ipFamily: ipv6}\n", map[string]string{"flags.bind-address": `"::1"`}},
		"an item without a value removes an argument": {
			catalog.ControllerManager, "1.36", patches("{kind: ClusterConfiguration, controllerManager: {extraArgs: [{name: enable-hostpath-provisioner}]}}"),
			map[string]string{"flags.enable-hostpath-provisioner": "false"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.Expect(t, checktest.Component(t, test.component, test.version, test.archive), test.want)
		})
	}
}
