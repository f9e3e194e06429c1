package catalog

import (
	"strings"
	"testing"
)

func TestVersionsIn(t *testing.T) {
	const text = "etcd-v3.6.4 for 1.34. on 10.1.2.3, 1.05, 1.2024, 1..2 and v1.31.4+k3s1"
	for product, want := range map[Product]string{Kubernetes: "1.34 is 1.34, v1.31.4 is 1.31", EtcdProduct: "v3.6.4 is 3.6"} {
		var got []string
		for version := range product.VersionsIn(text) {
			got = append(got, text[version.Start:version.End]+" is "+version.Release.String())
		}
		expect(t, string(product), strings.Join(got, ", "), want)
	}
}

func TestMinorIn(t *testing.T) {
	for text, want := range map[string]Minor{
		"1.9": 9, "stable-1.34": 34, "v1.31.4+k3s1": 31, "v1.31.4-k3s1": 31, "v1.31.4+rke2r1": 31, "v1.30_vmware.1": 30, "1.0.0-k8s1.29": 29,
		"": 0, "latest": 0, "1.3x": 0, "11.30": 0, "3.1.30": 0,
	} {
		expect(t, text, MinorIn(text), want)
	}
}

func TestParseRange(t *testing.T) {
	for text, want := range map[string]string{
		"1.34": "1.34", "v1.34.3": "1.34", "v1.34.0-rc.1": "1.34", "1.32-1.34": "1.32-1.34", "1.32 - v1.34.1": "1.32-1.34",
		"v1.31.4+k3s1": "1.31", "v1.31.4-k3s1": "1.31", "v1.31.4+rke2r1": "1.31",
		"": "", "34": "", "2.0": "", "1.0": "", "1.34.": "", "1.34.1.2": "", "1.34-1.32": "", "1.32-1.34x": "", "1.34-": "", "latest": "", "x1.34": "",
	} {
		if got, err := ParseRange(text); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}
