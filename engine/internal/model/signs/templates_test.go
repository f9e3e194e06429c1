package signs_test

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/frontend/all"
)

func TestMayConfigure(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\n"
	for content, want := range map[string]bool{
		"{% if a %}\napiVersion: kubeadm.k8s.io/{{ v }}\n":  true,
		"apiVersion: {{ v }}\nkind: KubeletConfiguration\n": true,
		pod + "command:\n- {{ bin }}/kube-proxy\n":          true,
		pod + "image: {{ repo }}/hyperkube:{{ v }}\n":       true,
		"KUBELET_ARGS={{ args }}\n":                         true,
		"[Service]\nExecStart={{ kubelet_bin }}\n":          true,
		pod + "mountPath: /var/lib/kubelet\n":               false,
		pod + "args:\n- --kubelet-registration-path=/a\n":   false,
		"# Used by the kubelet --config\nserver = \"a\"\n":  false,
	} {
		if got := all.FrontEnds().MayConfigure(content); got != want {
			t.Errorf("%q gives %v", content, got)
		}
	}
}
