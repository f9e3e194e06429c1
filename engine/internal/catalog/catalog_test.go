package catalog

import (
	"reflect"
	"slices"
	"testing"
)

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestReleases(t *testing.T) {
	expect(t, "the oldest target", Oldest().String(), "1.17")
	expect(t, "the targets reach 1.37", Newest() >= 37, true)
	expect(t, "the patch of 1.34", PatchRelease(34), "1.34.3")
	expect(t, "the patch of the next minor", PatchRelease(Newest()+1), "")
}

func TestFlags(t *testing.T) {
	expect(t, "--max-pods", Flags(Kubelet, 34)["max-pods"],
		Flag{Name: "max-pods", Type: "int32", Default: "110", Deprecated: true, Field: "maxPods"})
	expect(t, "a switch", Flags(APIServer, 34)["profiling"].Bare, "true")
	expect(t, "a shorthand", Flags(Scheduler, 34)["v"].Shorthand, "v")
	expect(t, "a hidden flag", Flags(KubeProxy, 34)["healthz-port"].Hidden, true)
	expect(t, "a replacement", Flags(KubeProxy, 34)["healthz-port"].Replacement, "healthz-bind-address")
	expect(t, "allowed values", Flags(KubeProxy, 34)["proxy-mode"].Allowed, []string{"iptables", "ipvs", "nftables"})
	expect(t, "a removed flag is listed", slices.Contains(FlagNames(Kubelet), "network-plugin"), true)
	expect(t, "etcd's flags", len(Flags(Etcd, 34)), 0)
}

func TestGates(t *testing.T) {
	expect(t, "NodeSwap on 1.22", Gates(Kubelet, 22)["NodeSwap"], Gate{Name: "NodeSwap", Stage: "alpha"})
	expect(t, "NodeSwap on 1.34", Gates(Kubelet, 34)["NodeSwap"], Gate{Name: "NodeSwap", Stage: "ga", Default: true, Locked: true})
	expect(t, "a dependency", slices.Contains(Gates(APIServer, 35)["DRAAdminAccess"].Requires, "DynamicResourceAllocation"), true)
	expect(t, "a lock in the kubelet's own code", Gates(Kubelet, 24)["DynamicKubeletConfig"].Locked, true)
	_, inKubelet := GateHistory(Kubelet, "ContextualLogging").At(24)
	_, inProxy := GateHistory(KubeProxy, "ContextualLogging").At(24)
	expect(t, "who knows ContextualLogging on 1.24", []bool{inKubelet, inProxy}, []bool{true, false})
}

func TestRemoved(t *testing.T) {
	type removal struct {
		minor     Minor
		exact, ok bool
	}
	returning := History[Name]{{From: 17, To: 20}, {From: 23, To: 24}}
	for name, test := range map[string]struct {
		history History[Name]
		at      Minor
		want    removal
	}{
		"not yet there":             {returning, 16, removal{}},
		"still there":               {returning, 20, removal{}},
		"gone":                      {returning, 22, removal{21, true, true}},
		"back":                      {returning, 23, removal{}},
		"gone again":                {returning, 34, removal{25, true, true}},
		"gone in an unmeasured gap": {History[Name]{{From: 9, To: 9}}, 34, removal{15, false, true}},
		"never there":               {nil, 34, removal{}},
	} {
		var got removal
		got.minor, got.exact, got.ok = test.history.Removed(test.at)
		expect(t, name, got, test.want)
	}
}

func TestKinds(t *testing.T) {
	const v1beta3, v1beta4, cluster = "kubeadm.k8s.io/v1beta3", "kubeadm.k8s.io/v1beta4", "ClusterConfiguration"
	older, _ := KindAt(v1beta3, cluster, 34)
	newer, _ := KindAt(v1beta4, cluster, 34)
	expect(t, "deprecation", []bool{older.Deprecated, newer.Deprecated}, []bool{true, false})
	expect(t, "extraArgs of v1beta3", older.Root.Fields["apiServer"].Fields["extraArgs"], &Type{Kind: Map, Elem: &Type{Kind: String}})
	expect(t, "extraArgs of v1beta4", newer.Root.Fields["apiServer"].Fields["extraArgs"].Elem.Fields["name"].Kind, String)

	_, accepted := KindAt(v1beta4, cluster, 30)
	early, _ := KindHistory(v1beta4, cluster).At(30)
	expect(t, "v1beta4 on 1.30", []bool{accepted, early.Experimental}, []bool{false, true})
	expect(t, "the versions", slices.Contains(APIVersions(cluster), v1beta3), true)
}

func TestFieldsAndDefaults(t *testing.T) {
	const version, kind = "kubelet.config.k8s.io/v1beta1", "KubeletConfiguration"
	field, _ := FieldHistory(version, kind, "authentication.anonymous.enabled").At(34)
	expect(t, "an optional field", field, Field{Kind: Bool, Pointer: true})
	expect(t, "the first minor of seccompDefault", FieldHistory(version, kind, "seccompDefault")[0].From, 22)
	expect(t, "a default", Defaults(version, kind, 34)["authorization.mode"], `"Webhook"`)
}

func TestNames(t *testing.T) {
	expect(t, "TLS versions", Names(TLSVersions, 34), []string{"VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13"})
	removed, _, _ := NameHistory(AdmissionPlugins, "PodSecurityPolicy").Removed(34)
	expect(t, "the end of PodSecurityPolicy", removed, 25)
}
