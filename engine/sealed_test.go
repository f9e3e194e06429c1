package engine_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

func TestASealedFileIsNeitherBrokenNorClean(t *testing.T) {
	const unit = "[Service]\nEnvironmentFile=/etc/kubernetes/node.env\n" +
		"ExecStart=/usr/bin/kubelet --config=/etc/node/settings.yaml --kubeconfig=/etc/kubernetes/kubeconfig $ARGS\n"
	ours := []string{
		"a/etc/kubernetes/kubeconfig", "a/etc/kubernetes/manifests/kube-scheduler.yaml", "a/etc/kubernetes/node.env", "a/etc/node/settings.yaml",
		"b/var/lib/kubelet/config.yaml",
	}
	others := []string{"a/etc/kubernetes/pki/etcd/ca.key", "group_vars/kubelet/vault", "roles/kubeadm/vars/vault.yml"}
	for tool, content := range map[string]string{
		"git-crypt":     "\x00GITCRYPT\x00\xb7_,;v\x12|\x99\n\x01",
		"ansible-vault": "$ANSIBLE_VAULT;1.1;AES256\n6162\n",
		"age":           "-----BEGIN AGE ENCRYPTED FILE-----\nYWdl\n-----END AGE ENCRYPTED FILE-----\n",
		"Git LFS":       "version https://git-lfs.github.com/spec/v1\noid sha256:6162\nsize 2\n",
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			tree := fstest.MapFS{"a/etc/systemd/system/kubelet.service": {Data: []byte(unit)}}
			for _, path := range slices.Concat(ours, others) {
				tree[path] = &fstest.MapFile{Data: []byte(content)}
			}
			result, err := engine.Check(t.Context(), tree, engine.Options{KubeVersion: "1.34"})
			if err != nil {
				t.Fatal(err)
			}
			var named []string
			for _, f := range result.Findings {
				if named = append(named, f.Location.Path); f.Rule != engine.UncheckedFile || f.Level != rules.Warning {
					t.Errorf("%s: %s: %s [%s]", f.Location.Path, f.Level, f.Message, f.Rule)
				}
			}
			if !slices.Equal(named, ours) {
				t.Errorf("got findings in %q, want one in each of %q", named, ours)
			}
		})
	}
}
