package effective_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
)

const (
	kubeletHead = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	proxyHead   = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\n"
)

func unit(component catalog.Component, args string) string {
	return "-- etc/systemd/system/" + string(component) + ".service --\n[Service]\nExecStart=/usr/bin/" + string(component) + " " + args + "\n"
}

func file(path, content string) string { return "-- " + path + " --\n" + content + "\n" }

func TestJoin(t *testing.T) {
	dropIns := unit(catalog.Kubelet, "--config=/etc/k.yaml --config-dir=/etc/k.d") +
		file("etc/k.yaml", kubeletHead+"maxPods: 50\nclusterDNS: [a]\nkubeReserved: {cpu: '1'}\nreadOnlyPort: 1") +
		file("etc/k.d/9-last.conf", kubeletHead+"clusterDNS: [b]\nreadOnlyPort: 0\nmaxPods: null") +
		file("etc/k.d/10/first.conf", kubeletHead+"clusterDNS: [c]\nkubeReserved: {memory: 1Gi}")
	for name, test := range map[string]struct {
		component        catalog.Component
		version, archive string
		want             map[string]string
	}{
		"without a file the kubelet has its flags' defaults": {catalog.Kubelet, "1.34", unit(catalog.Kubelet, "--v=2"), map[string]string{
			"closed": "true", "config.authentication.anonymous.enabled": "true", "config.readOnlyPort": "10255", "config.authorization.mode": `"AlwaysAllow"`,
		}},
		"with a file it has the file's": {catalog.Kubelet, "1.34", unit(catalog.Kubelet, "--config=/etc/k.yaml") + file("etc/k.yaml", kubeletHead), map[string]string{
			"closed": "true", "config.authentication.anonymous.enabled": "false", "config.readOnlyPort": "0", "config.authorization.mode": `"Webhook"`,
		}},
		"a file that is not in the tree leaves the fields unknown": {catalog.Kubelet, "1.34", unit(catalog.Kubelet, "--config=/etc/k.yaml --max-pods=7"), map[string]string{
			"closed": "false", "config.readOnlyPort": "null", "config.maxPods": "7",
		}},
		"a flag replaces a map, but merges gates": {
			catalog.Kubelet, "1.34",
			unit(catalog.Kubelet, "--kube-reserved=cpu=1 --feature-gates=NodeLogQuery=true --config=/etc/k.yaml") +
				file("etc/k.yaml", kubeletHead+"kubeReserved: {memory: 1Gi}\nfeatureGates: {MemoryQoS: true}"),
			map[string]string{"config.kubeReserved": `{"cpu":"1"}`, "gates.NodeLogQuery": "true", "gates.MemoryQoS": "true"},
		},
		"a zero in the file is the default, and one in a flag is not": {
			catalog.Kubelet, "1.34",
			unit(catalog.Kubelet, "--config=/etc/k.yaml --max-pods=0") + file("etc/k.yaml", kubeletHead+"port: 0\nhealthzPort: 0"),
			map[string]string{"config.port": "10250", "config.healthzPort": "0", "config.maxPods": "0"},
		},
		"drop-ins merge maps and replace lists, in lexical order": {catalog.Kubelet, "1.34", dropIns, map[string]string{
			"config.clusterDNS": `["b"]`, "config.kubeReserved": `{"cpu":"1","memory":"1Gi"}`, "config.readOnlyPort": "0", "config.maxPods": "110",
		}},
		"null in a drop-in once did nothing": {catalog.Kubelet, "1.31", dropIns, map[string]string{"config.maxPods": "50"}},
		"flags are given the shape of their fields": {catalog.Kubelet, "1.34", unit(catalog.Kubelet, "--register-with-taints=a=b:NoSchedule --reserved-memory=0:memory=1Gi"), map[string]string{
			"config.registerWithTaints": `[{"effect":"NoSchedule","key":"a","value":"b"}]`, "config.reservedMemory": `[{"limits":{"memory":"1Gi"},"numaNode":0}]`,
		}},
		"AllAlpha leaves a gate's own value": {catalog.Kubelet, "1.34", unit(catalog.Kubelet, "--feature-gates=AllAlpha=true,CPUManagerPolicyAlphaOptions=false"), map[string]string{
			"gates.MemoryQoS": "true", "gates.CPUManagerPolicyAlphaOptions": "false",
		}},
		"kube-proxy takes only a few flags beside its file": {
			catalog.KubeProxy, "1.34",
			unit(catalog.KubeProxy, "--config=/etc/p.yaml --kubeconfig=/k --proxy-mode=ipvs --hostname-override=n") + file("etc/p.yaml", proxyHead+"mode: nftables"),
			map[string]string{"config.mode": `"nftables"`, "config.clientConnection.kubeconfig": `""`, "config.hostnameOverride": `"n"`},
		},
		"an unknown argument hides every default": {catalog.APIServer, "1.34", unit(catalog.APIServer, "--profiling=false ${MORE}"), map[string]string{
			"closed": "false", "flags.profiling": "false", "flags.secure-port": "null",
		}},
		"documents are read through flags": {
			catalog.APIServer, "1.34",
			unit(catalog.APIServer, "--encryption-provider-config=/etc/e.yaml") + file("etc/e.yaml", "apiVersion: v1\nkind: EncryptionConfig\nresources: []"),
			map[string]string{"documents.EncryptionConfiguration.resources": "[]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.Expect(t, checktest.Component(t, test.component, test.version, test.archive), test.want)
		})
	}
}

func TestBlame(t *testing.T) {
	closed := unit(catalog.Kubelet, "--config=/etc/k.yaml --max-pods=7") + file("etc/k.yaml", kubeletHead+"maxPods: 5\nlogging:\n  format: json")
	templated := unit(catalog.Kubelet, "--node-ip=${IP}")
	lone := file("k.yaml", kubeletHead)
	for _, test := range []struct {
		archive, path, spelling, text string
		certainty                     setting.Certainty
	}{
		{closed, "config.maxPods", "--max-pods", "--max-pods=7", setting.Certain},
		{closed, "config.logging.format", "logging.format", "format: json", setting.Certain},
		{closed, "config.port", "port", "", setting.Certain},
		{templated, "flags.node-ip", "--node-ip", "--node-ip=${IP}", setting.Uncertain},
		{templated, "written.--node-ip", "--node-ip", "--node-ip=${IP}", setting.Probable},
		{lone, "config.port", "port", "", setting.Probable},
		{lone, "flags.kubeconfig", "--kubeconfig", "", setting.Uncertain},
	} {
		blame := checktest.Component(t, catalog.Kubelet, "1.34", test.archive).Blame(strings.Split(test.path, "."))
		if blame.Spelling != test.spelling || blame.Span.String() != test.text || blame.Certainty != test.certainty {
			t.Errorf("%s is %s at %q with certainty %d, want %+v", test.path, blame.Spelling, blame.Span, blame.Certainty, test)
		}
	}
}

func TestTriggers(t *testing.T) {
	c := checktest.Component(t, catalog.Kubelet, "1.34", unit(catalog.Kubelet, "--max-pods=7 --anonymous-auth=false"))
	for trigger, want := range map[string]bool{
		"--max-pods": true, "config.maxPods": true, "config.authentication": true, "--max-*": true, "!--config": true,
		"config.port": false, "--oidc-*": false, "!--max-pods": false, "container": false, "peers.kube-proxy": false,
	} {
		if c.Triggers(trigger) != want {
			t.Errorf("%s is not %v", trigger, want)
		}
	}
}

func TestMounts(t *testing.T) {
	const pod = `apiVersion: v1
kind: Pod
spec:
  volumes: [{name: v, hostPath: {path: /host}}]
  containers:
  - image: registry.k8s.io/kube-apiserver
    volumeMounts:
    - name: v
      mountPath: MOUNT
    command:
    - kube-apiserver
    - --client-ca-file=FILE`
	for _, test := range []struct {
		mount, file string
		unmounted   bool
	}{
		{"/etc/pki/", "/etc/pki/ca.crt", false},
		{"/etc/pki", "/etc/pki2/ca.crt", true},
		{"/etc/pki", "/etc/pki/../ca.crt", true},
		{"/run/pki", "/var/run/pki/ca.crt", false},
		{"${DIR}", "/etc/pki/ca.crt", false},
		{"/etc/pki", "/etc/${DIR}/ca.crt", false},
		{"/etc/pki", "/srv/${DIR}/ca.crt", true},
		{"/etc/pki", "ca.crt", false},
	} {
		c := checktest.Component(t, catalog.APIServer, "1.34", file("pod.yaml", strings.NewReplacer("MOUNT", test.mount, "FILE", test.file).Replace(pod)))
		if c.Triggers("facts.unmountedFiles") != test.unmounted {
			t.Errorf("want %+v", test)
		}
	}
}
