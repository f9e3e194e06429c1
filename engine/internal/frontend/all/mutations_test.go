package all_test

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

const soundFiles = `
-- etc/kubernetes/manifests/kube-scheduler.yaml --
apiVersion: v1
kind: Pod
metadata: {name: kube-scheduler}
spec:
  containers:
  - name: kube-scheduler
    image: registry.k8s.io/kube-scheduler:v1.34.0
    command: [kube-scheduler, --kubeconfig=/k]
    volumeMounts:
    - {name: k, mountPath: /k}
  volumes:
  - name: k
    hostPath: {path: /k}
-- proxy.yaml --
apiVersion: apps/v1
kind: DaemonSet
spec:
  selector: {}
  template:
    spec:
      hostNetwork: true
      containers:
      - name: kube-proxy
        image: registry.k8s.io/kube-proxy:v1.34.0
        command: [kube-proxy]
-- node.conf --
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
-- scheduler.json --
{"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"}
-- init.yaml --
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
-- plugins.yaml --
apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
-- test.yaml --
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes:
- role: control-plane
-- kubelet.env --
KUBELET_EXTRA_ARGS=--v=2
-- args/kubelet --
--v=2
`

var (
	headerValue   = regexp.MustCompile(`\b(?:apiVersion|kind)"?: "?(\w+)`)
	structuralKey = regexp.MustCompile(`\b(apiVersion|kind|spec|template|containers|name|image|command|volumes|volumeMounts|mountPath|hostPath)"?:`)
)

// mutations returns forms of a sound file that its own tool refuses, or with which its component cannot start.
func mutations(content string) []string {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(content) // it takes any text
	all := []string{wide}
	lines := slices.Collect(strings.Lines(content))
	for i, line := range lines {
		before, after := strings.Join(lines[:i], ""), strings.Join(lines[i+1:], "")
		all = append(all,
			before+"<<<<<<< HEAD\n"+line+"=======\n>>>>>>> topic\n"+after,
			before+line+">>>>>>> topic\n"+after,
			before+line+"\x00"+after)
	}
	for _, at := range slices.Concat(headerValue.FindAllStringSubmatchIndex(content, -1), structuralKey.FindAllStringSubmatchIndex(content, -1)) {
		// The last two letters change places.
		end := at[3]
		all = append(all, content[:end-2]+content[end-1:end]+content[end-2:end-1]+content[end:])
	}
	if strings.Contains(content, "apiVersion") {
		all = append(all, "the output of a program\n"+content)
	}
	return all
}

func TestBrokenFilesNeverLookClean(t *testing.T) {
	tree, wanted := fstest.MapFS{}, map[string]bool{}
	for _, file := range txtar.Parse([]byte(soundFiles)).Files {
		for i, content := range append([]string{string(file.Data)}, mutations(string(file.Data))...) {
			name := path.Join(fmt.Sprint("machine", len(tree)), file.Name)
			// kubeadm passes over a document of a group that it does not know, which is a warning.
			tree[name], wanted[name] = &fstest.MapFile{Data: []byte(content)}, i > 0 && !strings.Contains(content, "kubeproyx")
		}
	}
	result, err := engine.Check(t.Context(), tree, engine.Options{KubeVersion: "1.34"})
	if err != nil {
		t.Fatal(err)
	}
	failed := map[string]bool{}
	for _, f := range result.Findings {
		failed[f.Location.Path] = failed[f.Location.Path] || f.Level == rules.Error
	}
	for name, want := range wanted {
		if failed[name] != want {
			t.Errorf("%s: an error is %t for %q", name, failed[name], tree[name].Data)
		}
	}
}
