package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
)

const kubeletConfig = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"

func subjects(t *testing.T, version, archive string) []pipeline.Subject {
	t.Helper()
	options := checktest.Options(t, version, archive)
	options.Inspect = true
	return checktest.Run(t, options).Subjects
}

func TestANodeIsNamedAfterItsFolderOrFile(t *testing.T) {
	for want, archive := range map[string]string{
		"nodes/a":           extraArgs("nodes/a", "--v=2"),
		"conf/kubelet.yaml": "-- conf/kubelet.yaml --\n" + kubeletConfig,
		"user-data":         "-- user-data --\n#cloud-config\nwrite_files:\n- path: /etc/default/kubelet\n  content: KUBELET_EXTRA_ARGS=--v=2\n",
		"site":              strings.ReplaceAll(role("", "--v=2"), "-- roles/", "-- site/roles/"),
	} {
		if got := subjects(t, "1.34", archive); len(got) != 1 || got[0].Component.ID.Node != (model.NodeID{Name: want}) {
			for _, subject := range got {
				t.Logf("%+v", subject.Component.ID)
			}
			t.Errorf("there is not just one launch, on %s", want)
		}
	}
}

func TestIdentitiesAreUniqueAndSurviveEditsAndUpgrades(t *testing.T) {
	const archive = "-- two.yaml --\n%[1]s" + kubeletConfig + "---\n" + kubeletConfig +
		"-- kubeadm.yaml --\n%[1]sapiVersion: kubeadm.k8s.io/v1beta3\nkind: InitConfiguration\n---\napiVersion: kubeadm.k8s.io/v1beta3\nkind: JoinConfiguration\n" +
		"-- kind.yaml --\n%[1]sapiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnodes:\n" +
		"- role: worker\n  kubeadmConfigPatches: ['{kind: KubeletConfiguration, maxPods: 1}']\n" +
		"- role: worker\n  kubeadmConfigPatches: ['{kind: KubeletConfiguration, maxPods: 2}']\n"
	ids := func(version, head string) (all []model.LaunchID) {
		for _, subject := range subjects(t, version, fmt.Sprintf(archive, head)) {
			all = append(all, subject.Component.ID)
		}
		slices.SortFunc(all, model.LaunchID.Compare)
		return all
	}
	before, after := ids("1.30", ""), ids("1.36", "# A comment moves every line.\n")
	if len(before) < 7 || len(slices.Compact(slices.Clone(before))) != len(before) || !slices.Equal(before, after) {
		t.Errorf("the identities are\n%v\nand then\n%v", before, after)
	}
}

func TestAVersionKeepsItsEvidence(t *testing.T) {
	const pod = "-- etc/kubernetes/manifests/p.yaml --\napiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n" +
		"  - {name: p, image: 'registry.k8s.io/kube-scheduler:v1.31.1', command: [kube-scheduler]}\n"
	for _, c := range []struct {
		target, archive, stated string
		origin                  model.VersionOrigin
	}{
		{"", extraArgs("a", "--v=2"), "", model.AssumedVersion},
		{"1.34", pod, "", model.UserVersion},
		{"", pod, "v1.31.1", model.NodeVersion},
		{"", role("kube_version: 1.30.2", "--v=2"), "1.30.2", model.ClusterVersion},
	} {
		if got := subjects(t, c.target, c.archive)[0].Version; got.Origin != c.origin || got.Stated.String() != c.stated {
			t.Errorf("the version %s has the origin %d at %q, want %d at %q", got.Range, got.Origin, got.Stated, c.origin, c.stated)
		}
	}
}
