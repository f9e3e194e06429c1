package catalog

import (
	"slices"
	"strings"
	"testing"
)

func TestEtcdVersionIn(t *testing.T) {
	type version struct {
		minor Minor
		patch int
		ok    bool
	}
	for text, want := range map[string]version{
		"v3.5.21": {5, 21, true}, "3.6.5-0": {6, 5, true}, "3.5-debian-11": {5, -1, true}, "v2.3.8": {0, -1, true},
		"latest": {0, -1, false}, "3": {0, -1, false}, "1.34.0": {0, -1, false}, "3.4.5.6": {0, -1, false},
	} {
		minor, patch, ok := EtcdVersionIn(text)
		expect(t, text, version{minor, patch, ok}, want)
	}
}

func TestEtcdsCuratedRowsFitTheMeasuredOnes(t *testing.T) {
	for _, r := range etcdReleases() {
		name, isFlag := strings.CutPrefix(r.key, "--")
		minor := max(r.from, EtcdMinors().From-1)
		if !isFlag {
			_, exists := Flags(Etcd, minor)[EtcdKeys(minor)[name].Flag]
			expect(t, "the key "+name+" has a flag", exists, true)
			continue
		}
		_, measured := rowAt(measuredEtcd(etcdFlags).rows(name), minor)
		expect(t, r.key+" has a type here or in the measured table", measured != r.has("type"), true)
	}
}

func TestEtcdsRemovalsAreDatedExactly(t *testing.T) {
	for name, want := range map[string]Minor{"ca-file": 4, "debug": 5, "enable-v2": 6, "experimental-initial-corrupt-check": 7} {
		removed, exact, _ := FlagHistory(Etcd, name).Removed(EtcdMinors().To)
		expect(t, name, removed, want)
		expect(t, name+" is exact", exact, true)
	}
}

func TestKubeadmShipsAMeasuredEtcdWithEveryTarget(t *testing.T) {
	for minor := Oldest(); minor <= Newest(); minor++ {
		shipped := ShippedEtcd(string(Kubeadm), minor)
		if len(shipped) == 0 || slices.Min(shipped) < EtcdMinors().From || slices.Max(shipped) > EtcdMinors().To {
			t.Errorf("%s has etcd %d", minor, shipped)
		}
	}
}
