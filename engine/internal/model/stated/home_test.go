package stated

import "testing"

func TestSurroundingsEndWhereAnotherClusterMayBegin(t *testing.T) {
	type place struct{ stage, home, top string }
	for file, want := range map[string]place{
		"kubeadm.yaml":                                    {"", ".", "."},
		"etc/kubernetes/kubeadm.yaml":                     {"", ".", "."},
		"worker-2/etc/systemd/system/kubelet.service":     {"", ".", "."},
		"paris/nodes/a/var/lib/kubelet/config.yaml":       {"", "paris", "."},
		"infra/prod/master-1/etc/kubernetes/kubeadm.yaml": {"prod", "infra/prod", "."},
		"clusters/edge/manifests/proxy.yaml":              {"edge", "clusters/edge", "."},
		"join-staging.yaml":                               {"staging", ".", "."},
		"test/scripts/init.sh":                            {"", "test", "test"},
	} {
		s := SurroundingsOf(file)
		if got := (place{s.Stage, s.Home(), s.Folders[len(s.Folders)-1]}); got != want {
			t.Errorf("%s: got %v, want %v", file, got, want)
		}
	}
}
