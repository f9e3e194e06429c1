package parity

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// Tree gives the trial as a repository would hold it: its files, and a unit that runs the component.
// etcd runs in a static pod instead, whose image states the release. Each word has a line of its own.
func (t Trial) Tree() map[string]string {
	tree := map[string]string{}
	for name, text := range t.Files {
		tree[treePath(name)] = text
	}
	switch t.Component {
	case catalog.Kubeadm:
	case catalog.Etcd:
		tree[treePath("manifests/etcd.yaml")] = t.etcdPod()
	default:
		tree["etc/systemd/system/"+string(t.Component)+".service"] = t.unit()
	}
	return tree
}

func treePath(name string) string { return path.Join(configDir, name)[1:] }

func (t Trial) unit() string {
	lines := []string{"[Service]"}
	for _, name := range slices.Sorted(maps.Keys(t.Env)) {
		lines = append(lines, "Environment="+strconv.Quote(name+"="+t.Env[name]))
	}
	words := []string{"ExecStart=/usr/bin/" + string(t.Component)}
	for _, arg := range t.Args {
		words = append(words, strconv.Quote(strings.ReplaceAll(arg, "%", "%%")))
	}
	return strings.Join(append(lines, strings.Join(words, " \\\n  ")), "\n") + "\n"
}

const etcdPod = `apiVersion: v1
kind: Pod
metadata: {name: etcd, namespace: kube-system}
spec:
  hostNetwork: true
  volumes:
    - {name: etc, hostPath: {path: /etc}}
    - {name: var, hostPath: {path: /var}}
    - {name: tmp, hostPath: {path: /tmp}}
    - {name: cwd, hostPath: {path: /cwd}}
  containers:
    - name: etcd
      image: registry.k8s.io/etcd:%s
      workingDir: /cwd
      volumeMounts:
        - {name: etc, mountPath: /etc}
        - {name: var, mountPath: /var}
        - {name: tmp, mountPath: /tmp}
        - {name: cwd, mountPath: /cwd}
      command:
        - etcd
`

func (t Trial) etcdPod() string {
	var pod strings.Builder
	tag := t.Release.String()
	if t.Release.Minor == 4 {
		// The other minors are swept on their last patch release, which is what a bare minor stands for.
		tag += ".16"
	}
	fmt.Fprintf(&pod, etcdPod, tag)
	for _, arg := range t.Args {
		fmt.Fprintf(&pod, "        - %q\n", arg)
	}
	if len(t.Env) > 0 {
		pod.WriteString("      env:\n")
	}
	for _, name := range slices.Sorted(maps.Keys(t.Env)) {
		fmt.Fprintf(&pod, "        - {name: %s, value: %q}\n", name, t.Env[name])
	}
	return pod.String()
}
