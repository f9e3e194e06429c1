//go:build linux

package main

import (
	"fmt"
	"strings"
	"testing"
)

// writeFleet writes the files of nodes that all differ, and lists those that are YAML.
// One node in a hundred has a removed flag.
func writeFleet(b *testing.B, nodes int) (folder string, documents []string) {
	b.Helper()
	folder = b.TempDir()
	for n := range nodes {
		name, address, removed := fmt.Sprintf("node-%05d", n), fmt.Sprintf("10.20.%d.%d", n/250, n%250+1), ""
		if n%100 == 0 {
			removed = " --network-plugin=cni"
		}
		for path, content := range map[string]string{
			"usr/lib/systemd/system/kubelet.service":            "[Service]\nExecStart=/usr/bin/kubelet\nRestart=always\n",
			"etc/systemd/system/kubelet.service.d/10-node.conf": nodeDropIn,
			"etc/default/kubelet":                               fmt.Sprintf("KUBELET_EXTRA_ARGS=\"--node-ip=%s --node-labels=rack=r%d%s\"\n", address, n/40, removed),
			"var/lib/kubelet/config.yaml":                       fmt.Sprintf(nodeKubelet, address, name, 110+n%7*10, 100+n%9*50),
			"etc/systemd/system/kube-proxy.service":             "[Service]\nExecStart=/usr/bin/kube-proxy --config=/var/lib/kube-proxy/config.yaml\n",
			"var/lib/kube-proxy/config.yaml":                    fmt.Sprintf(nodeProxy, address),
		} {
			write(b, content, folder, name, path)
			if strings.HasSuffix(path, ".yaml") {
				documents = append(documents, name+"/"+path)
			}
		}
	}
	return folder, documents
}

const (
	nodeDropIn = `[Service]
EnvironmentFile=/etc/default/kubelet
ExecStart=
ExecStart=/usr/bin/kubelet --kubeconfig=/etc/kubernetes/kubelet.conf \
  --config=/var/lib/kubelet/config.yaml $KUBELET_EXTRA_ARGS
`
	nodeKubelet = `apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: %s
providerID: metal://%s
maxPods: %d
authentication:
  anonymous:
    enabled: false
  x509:
    clientCAFile: /etc/kubernetes/pki/ca.crt
cgroupDriver: systemd
clusterDNS:
- 10.96.0.10
clusterDomain: cluster.local
kubeReserved:
  cpu: %dm
  memory: 1Gi
rotateCertificates: true
`
	nodeProxy = `apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
bindAddress: %s
clusterCIDR: 10.244.0.0/16
mode: nftables
clientConnection:
  kubeconfig: /var/lib/kube-proxy/kubeconfig
`
)

// writeUnrelated adds source files, manifests, scripts and prose, of about 2 kB each.
func writeUnrelated(b *testing.B, folder string, count int) {
	b.Helper()
	kinds := []struct{ suffix, content string }{
		{".go", "package app\n\n" + numbered(60, "func handler%d() error { return nil }\n")},
		{".yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\ndata:\n" + numbered(100, "  key%d: some value\n")},
		{".sh", "#!/bin/sh\n" + numbered(80, "echo step %d >>/var/log/app\n")},
		{".md", numbered(60, "Paragraph %d of a design document.\n")},
	}
	for n := range count {
		kind := kinds[n%len(kinds)]
		write(b, kind.content, folder, "src", fmt.Sprint("part", n/100), fmt.Sprint("file", n, kind.suffix))
	}
}

// growingFiles are single files with a number of parts, and at least one error.
var growingFiles = []struct {
	parts, path string
	count       int
	text        func(count int) string
}{
	{"flags", "etc/default/kubelet", 900, func(count int) string {
		return `KUBELET_EXTRA_ARGS="--nonsense` + numbered(count/2, " --node-labels=a%[1]d=b --nonsense-%[1]d") + "\"\n"
	}},
	{"documents", "kubelets.yaml", 300, func(count int) string {
		return numbered(count, "---\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nmaxPods: -1%d\n")
	}},
	{"branches", "roles/node/templates/kubelet.service.j2", 50, func(count int) string {
		return "[Service]\nExecStart=/usr/bin/kubelet --nonsense \\\n" +
			numbered(count, "{%% if zone%[1]d %%}\n  --node-labels=zone=z%[1]d \\\n{%% endif %%}\n") + "  --v=2\n"
	}},
}
