package signs_test

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/model/signs"
)

func TestSampleKind(t *testing.T) {
	for want, names := range map[string][]string{
		"a test fixture":           {"pkg/testdata/a.yaml", "spec/fixtures/etc/default/kubelet", "__fixtures__/a.yaml", "tests/data/a.yaml", "roles/a/tests/fixtures/a.yaml"},
		"a test's expected output": {"tests/golden/a.yaml", "a.golden", "a.golden.yaml", "expected-output/a.yaml", "case/kubeadm_expected.yaml"},
		"a backup":                 {"backups/1/kubelet.yaml", "etc/kubernetes/manifests.bak/a.yaml", "kubeadm.yaml.old", "kubeadm.yaml.bak.20240101"},
		"": {
			"test/kubeadm.yaml", "inventories/test/group_vars/all.yml", "envs/test/data/a.yaml", "tests/e2e/kind.yaml", "clusters/backup/kubeadm.yaml",
			"roles/backup/templates/a.j2", "packer/golden/kubelet.yaml", "etc/kubernetes/manifests/kube-apiserver.yaml.old", "kubeadm-1.30.yaml",
		},
	} {
		for _, name := range names {
			if got := signs.SampleKind(name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestBackupOf(t *testing.T) {
	for name, want := range map[string]string{
		"a/kubelet.yaml.bak": "a/kubelet.yaml", "kubelet~": "kubelet", "n/etc/kubernetes/tmp/kubeadm-backup-manifests-1/etcd.yaml": "etcd.yaml",
		"etc/kubernetes/manifests/etcd.yaml.bak": "", "tmp/kubeadm-config.yaml": "", "etc/kubernetes/tmp/kubeadm-config.yaml": "",
	} {
		if got, isBackup := signs.BackupOf(name); isBackup != (want != "") || isBackup && got != want {
			t.Errorf("%s: got %q and %v, want %q", name, got, isBackup, want)
		}
	}
}
