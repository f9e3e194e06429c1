package effective_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
	"github.com/kubevet/kubevet/rules"
)

// withDropIns makes a kubelet's tree. It has no main file if that is "none".
func withDropIns(main string, dropIns ...string) string {
	archive := unit(catalog.Kubelet, "--kubeconfig=/k --config-dir=/etc/k.d")
	if main != "none" {
		archive = unit(catalog.Kubelet, "--kubeconfig=/k --config-dir=/etc/k.d --config=/etc/k.yaml") + file("etc/k.yaml", kubeletHead+main)
	}
	for i, content := range dropIns {
		archive += file(fmt.Sprintf("etc/k.d/%d.conf", i), content)
	}
	return archive
}

// The values are those of the real kubelets 1.31 and 1.34.
func TestDropInValues(t *testing.T) {
	for _, test := range []struct {
		main              string
		dropIns           []string
		field, on31, on34 string
	}{
		{"", []string{"port: 0"}, "port", "0", "10250"},
		{"port: 0", []string{"maxPods: 1"}, "port", "10250", "10250"},
		{"maxPods: 5", []string{"maxPods: 6", "maxPods: null"}, "maxPods", "5", "110"},
		{"kubeReserved: {cpu: 1m}", []string{"kubeReserved: {cpu: null}"}, "kubeReserved", `{"cpu":"1m"}`, "{}"},
		{"enforceNodeAllocatable: []", []string{"maxPods: 1"}, "enforceNodeAllocatable", "[]", `["pods"]`},
		{"", []string{"enforceNodeAllocatable: []"}, "enforceNodeAllocatable", "[]", "[]"},
		{"", []string{"maxParallelImagePulls: 5"}, "serializeImagePulls", "true", "true"},
		{"", []string{"maxParallelImagePulls: 5\nserializeImagePulls: null"}, "serializeImagePulls", "true", "false"},
		{"evictionHard: {pid.available: 1%}", []string{"evictionHard: null"}, "evictionHard", `{"pid.available":"1%"}`, "{}"},
		{"none", []string{"evictionHard: {pid.available: 1%}"}, "evictionHard", `{"pid.available":"1%"}`, `{"pid.available":"1%"}`},
		{"none", []string{"maxPods: 1"}, "readOnlyPort", "10255", "10255"},
		{"none", []string{"authentication: null"}, "authentication.anonymous.enabled", "true", "false"},
		{"", []string{"resolvConf: /a"}, "resolvConf", `"/etc/resolv.conf"`, `"/a"`},
		{"", []string{"resolverConfig: /a"}, "resolvConf", `"/a"`, `"/etc/resolv.conf"`},
		{"", []string{"maxpods: 5"}, "maxPods", "5", "5"},
		{"", []string{"MaxPods: 5"}, "maxPods", "5", "110"},
		{"", []string{"ReservedSystemCPUs: '0'"}, "reservedSystemCPUs", `"0"`, `"0"`},
	} {
		for i := range test.dropIns {
			test.dropIns[i] = kubeletHead + test.dropIns[i]
		}
		t.Run(test.field, func(t *testing.T) {
			for version, want := range map[string]string{"1.31": test.on31, "1.34": test.on34} {
				kubelet := checktest.Component(t, catalog.Kubelet, version, withDropIns(test.main, test.dropIns...))
				checktest.Expect(t, kubelet, map[string]string{"config." + test.field: want})
			}
		})
	}
}

// The verdicts are those of the real kubelets too.
func TestDropInRefusals(t *testing.T) {
	for _, test := range []struct {
		dropIns    []string
		on31, on34 string
	}{
		{[]string{"kind: KubeletConfiguration"}, "", "unknown-api-version"},
		{[]string{"apiVersion: kubelet.config.k8s.io/v1\nkind: KubeletConfiguration"}, "", "unknown-api-version"},
		{[]string{"apiVersion: example.org/v1\nkind: Other"}, "", "wrong-document"},
		{[]string{"apiVersion: example.org/v1\nkind: Other\nmaxPods: -1"}, "kubelet-value-out-of-range", "wrong-document"},
		{[]string{"maxPods: 5"}, "wrong-document", "wrong-document"},
		{[]string{""}, "wrong-document", "wrong-document"},
		{[]string{kubeletHead + "maxPods: many"}, "invalid-field-type", "invalid-field-type"},
		{[]string{kubeletHead + "maxPods: many", kubeletHead + "maxPods: 5"}, "", ""},
		{[]string{kubeletHead + "featureGates: {None: true}", kubeletHead + "featureGates: {None: null}"}, "", ""},
		{[]string{kubeletHead + "featureGates: {PodDisruptionConditions: false}", kubeletHead + "featureGates: null"}, "", ""},
		{[]string{`{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", "maxPods": 5.0}`}, "", ""},
	} {
		for version, want := range map[string]string{"1.31": test.on31, "1.34": test.on34} {
			var got []string
			for _, finding := range checktest.Run(t, checktest.Options(t, version, withDropIns("", test.dropIns...))).Findings {
				if finding.Level() == rules.Error {
					got = append(got, finding.Rule)
				}
			}
			if !slices.Equal(got, slices.DeleteFunc([]string{want}, func(rule string) bool { return rule == "" })) {
				t.Errorf("%q on %s gives %v, want %q", test.dropIns, version, got, want)
			}
		}
	}
}
