package release

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fakeMicromamba makes a shell script the only program on the PATH.
func fakeMicromamba(t *testing.T, script string) {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "micromamba"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
}

func TestInstallNamesThePackagesAndReportsFailure(t *testing.T) {
	fakeMicromamba(t, `echo "cannot $*" >&2; exit 1`)
	for release, test := range map[string]struct {
		minor int
		want  string
	}{
		"1.34.3": {34, "--prefix store/1.34 kubernetes-server=1.34.3 kubernetes-node=1.34.3"},
		"1.16":   {16, "--prefix store/1.16 kubernetes=1.16"},
	} {
		if err := Store("store").Install(t.Context(), test.minor, release); err == nil || !strings.HasSuffix(err.Error(), test.want) {
			t.Errorf("%s gives %v, want %q", release, err, test.want)
		}
	}
}

func TestStoreFollowsTheEnvironment(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("KUBE_BINARIES", folder)
	if err := os.MkdirAll(filepath.Join(folder, "1.34", "bin", "kubelet"), 0o755); err != nil {
		t.Fatal(err)
	}
	store, err := DefaultStore()
	if err != nil || !store.Has(34) || store.Has(33) {
		t.Errorf("%s (%v) should hold 1.34 alone", store, err)
	}
}

func TestBuildModulePublishesTheStagingFolders(t *testing.T) {
	var upstream goMod
	err := json.Unmarshal([]byte(`{"Go": "1.25.0", "Require": [{"Path": "k8s.io/api", "Version": "v0.0.0"}, {"Path": "example.com/c", "Version": "v1.0.0"}], "Replace": [
		{"Old": {"Path": "k8s.io/kube-proxy"}, "New": {"Path": "./staging/src/k8s.io/kube-proxy"}},
		{"Old": {"Path": "k8s.io/api"}, "New": {"Path": "./staging/src/k8s.io/api"}},
		{"Old": {"Path": "example.com/a"}, "New": {"Path": "example.com/b", "Version": "v1.2.3"}}]}`), &upstream)
	if err != nil {
		t.Fatal(err)
	}
	want := `module build
go 1.25.0
require k8s.io/kubernetes v1.35.2
replace example.com/a => example.com/b v1.2.3
replace example.com/c => example.com/c v1.0.0
replace k8s.io/api => k8s.io/api v0.35.2
replace k8s.io/kube-proxy => k8s.io/kube-proxy v0.35.4
`
	if got := buildModule("v1.35.2", upstream, map[string]string{"k8s.io/kube-proxy": "v0.35.4"}); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestStandInsAreEarlierPatches(t *testing.T) {
	if got, want := strings.Join(thisAndEarlier("v0.26.2"), " "), "v0.26.2 v0.26.1 v0.26.0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
