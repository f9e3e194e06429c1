package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine"
)

// fleet has a base on 1.28 with a gate that 1.32 has dropped, and an overlay for each of three versions.
func fleet() fstest.MapFS {
	tree := fstest.MapFS{
		"base/kustomization.yaml": {Data: []byte("resources: [kcp.yaml]\n")},
		"base/kcp.yaml": {Data: []byte(`apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: cp}
spec:
  version: v1.28.0
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        extraArgs:
          feature-gates: ValidatingAdmissionPolicy=true
`)},
	}
	for name, version := range map[string]string{"old": "1.29", "new": "1.31", "next": "1.33"} {
		tree[name+"/kustomization.yaml"] = &fstest.MapFile{Data: []byte("resources: [../base]\npatches: [{path: version.yaml, target: {kind: KubeadmControlPlane}}]\n")}
		tree[name+"/version.yaml"] = &fstest.MapFile{Data: []byte("- {op: replace, path: /spec/version, value: v" + version + ".0}\n")}
	}
	return tree
}

func errorsIn(t *testing.T, tree fstest.MapFS, o engine.Options) (found []string) {
	t.Helper()
	result, err := engine.Check(t.Context(), tree, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Findings {
		if f.Level.String() == "error" {
			found = append(found, f.Location.Path+" in "+f.Cluster)
		}
	}
	return found
}

func TestNamingAnOverlaysFile(t *testing.T) {
	for name, want := range map[string][]string{
		"base/kcp.yaml": {"base/kcp.yaml in next"}, "base/kustomization.yaml": {"base/kcp.yaml in next"},
		"next": {"base/kcp.yaml in next"}, "next/version.yaml": {"base/kcp.yaml in next"}, "old/version.yaml": nil, "new": nil,
	} {
		if got := errorsIn(t, fleet(), engine.Options{Paths: []string{name}}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestNamingABaseThatBreaksAPatch(t *testing.T) {
	tree := fleet()
	tree["old/version.yaml"].Data = []byte("- {op: remove, path: /spec/replicas}\n")
	if got := errorsIn(t, tree, engine.Options{Paths: []string{"base/kcp.yaml"}}); !slices.Contains(got, "old/version.yaml in ") {
		t.Errorf("got %q", got)
	}
}

func TestOverlaysAreClusters(t *testing.T) {
	tree := fleet()
	tree[".kubevet.yaml"] = &fstest.MapFile{Data: []byte("overrides:\n- paths: [old/]\n  kubeVersion: '1.30'\n")}
	shown, err := engine.Show(t.Context(), tree, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range shown.Components {
		if c.Name == "kube-apiserver" {
			got = append(got, c.Cluster+" "+c.KubeVersion)
		}
	}
	if slices.Sort(got); !slices.Equal(got, []string{"new 1.31", "next 1.33", "old 1.30"}) {
		t.Errorf("got %q", got)
	}
}

func TestUpgradeFollowsEachOverlay(t *testing.T) {
	tree := fleet()
	delete(tree, "next/kustomization.yaml")
	plan, err := engine.Upgrade(t.Context(), tree, engine.Options{}, "1.33")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range plan.Steps {
		for _, entry := range step.Entries {
			if entry.Rule == "removed-feature-gate" {
				got = append(got, fmt.Sprint(plan.From, " to ", step.KubeVersion, " ", entry.Location.Path))
			}
		}
	}
	if !slices.Equal(got, []string{"1.29 to 1.32 base/kcp.yaml"}) {
		t.Errorf("got %q", got)
	}
}

func TestSuppressionsInBasesAndPatches(t *testing.T) {
	tree := fleet()
	base := tree["base/kcp.yaml"]
	base.Data = []byte(strings.Replace(string(base.Data), "          feature", "          # kubevet:ignore removed-feature-gate next is an experiment\n          feature", 1))
	patch := tree["old/version.yaml"]
	patch.Data = append(patch.Data, "- op: add\n  # kubevet:ignore unknown-flag it is a fork\n  path: /spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs/forked\n  value: a\n"...)
	result, err := engine.Check(t.Context(), tree, engine.Options{})
	if err != nil || result.Summary.Errors != 0 || result.Summary.Suppressed != 2 {
		t.Errorf("got %+v, %v", result, err)
	}
	for _, f := range result.Findings {
		if strings.Contains(f.Rule, "suppression") {
			t.Errorf("got %+v", f)
		}
	}
}
