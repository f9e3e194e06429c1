package command_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

func recognise(line string) []command.Command {
	return command.Recognise(shell.Words(sourcetest.Text("line", line)), map[string]source.Text{"ARGS": source.Plain("--a --b")})
}

var lines = []struct{ line, want string }{
	{"/usr/bin/kubelet --a", "kubelet [--a]"},
	{"«root»/bin/kube-proxy --a", "kube-proxy [--a]"},
	{"«bin_dir»kubelet --a", "kubelet [--a]"},
	{"«KUBELET_BIN» --a", "kubelet [--a]"},
	{"/opt/v1.30.3/kubelet --a", "kubelet@v1.30.3 [--a]"},
	{"/opt/kubelet-1.30.3 --a", "kubelet@1.30.3 [--a]"},
	{"/go-runner --log-file /l --also-stdout /usr/local/bin/kube-proxy --a", "kube-proxy [--a]"},
	{"kube-log-runner -log-file=/l kube-scheduler", "kube-scheduler []"},
	{"sudo -u etcd env A=b nice -n 5 etcd --a", "etcd [--a]"},
	{"/hyperkube apiserver --a", "kube-apiserver [--a]"},
	{"/hyperkube kubelet --a", "kubelet [--a]"},
	{"/bin/bash -euo pipefail -c 'mkdir /l; exec kubelet $ARGS 2>&1 | tee /l/k'", "kubelet [--a --b]"},
	{"sh -c 'kubelet --a \"'", "kubelet [${arguments}]"},
	{"start-stop-daemon --start --exec /usr/bin/kubelet -- --a", "kubelet [--a]"},
	{"podman run --name kubelet --privileged --pid host -it quay.io/x/kubelet:v1.34.2 --a", "kubelet@v1.34.2 [--a]"},
	{"docker run «OPTS» --rm «KUBELET_IMAGE» --a", "kubelet [--a]"},
	{"docker run «IMAGE» kube-proxy --a", "kube-proxy [--a]"},
	{"docker run k8s.gcr.io/hyperkube-amd64:v1.18.2 proxy --a", "kube-proxy@v1.18.2 [--a]"},
	{"nerdctl run --entrypoint /bin/kube-scheduler example.com/all:3 --a", "kube-scheduler [--a]"},
	{"docker run quay.io/coreos/etcd:v3.5.10 /usr/local/bin/etcd --a", "etcd [--a]"},
	{"docker run quay.io/coreos/etcd:v3.5.10 etcdctl --a", ""},
	{"docker run --name kubelet busybox sleep 1", ""},
	{"/bin/karmada-aggregated-apiserver --etcd-servers=x", ""},
	{"sudo systemctl restart kubelet", ""},
	{"sudo -u etcd etcdctl get", ""},
	{"sh /opt/kubelet", ""},
	{"kubelet --version", ""},
	{"etcd grpc-proxy start", ""},
	{"kubelet.exe --windows-service", ""},
	{"«KUBELET_ARGS» --a", ""},
}

func TestRecognise(t *testing.T) {
	for _, c := range lines {
		var all strings.Builder
		for _, found := range recognise(c.line) {
			fmt.Fprint(&all, strings.TrimSuffix(fmt.Sprint(found.Component, "@", found.Version), "@"), " ", sourcetest.Strings(found.Args))
		}
		if got := all.String(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.line, got, c.want)
		}
	}
}

func TestContainer(t *testing.T) {
	found := recognise("docker run -v /h:/c:ro,z --volume=data:/d --mount type=bind,src=/s,dst=/t -e A=b -e ARGS registry.k8s.io/kube-proxy:v1.33.0")[0]
	var got []string
	for _, m := range found.Container.Mounts {
		got = append(got, fmt.Sprintf("%s:%s:%t", m.Host, m.Path, m.ReadOnly))
	}
	if want := "/h:/c:true :/d:false /s:/t:false"; strings.Join(got, " ") != want {
		t.Errorf("got mounts %s, want %s", got, want)
	}
	if !found.Container.Stock || found.Container.MountsOpen || found.Env["A"].String() != "b" || found.Env["ARGS"].String() != "--a --b" {
		t.Errorf("got %+v with environment %v", found.Container, found.Env)
	}
}

func TestImage(t *testing.T) {
	for image, want := range map[string]string{
		"registry.k8s.io/kube-apiserver:v1.29.4":                   "kube-apiserver v1.29.4 true",
		"localhost:5000/kube-proxy-arm64:v1.30.0-eks-1@sha256:1":   "kube-proxy v1.30.0 false",
		"registry.k8s.io/scheduler-plugins/kube-scheduler:v0.32.7": "kube-scheduler  false",
		"example.com/kube-scheduler:v1.0.0":                        "kube-scheduler  false",
		"registry.k8s.io/etcd:3.5.15-0":                            "etcd  true",
		"«repo»/kube-scheduler:«version»":                          "kube-scheduler  false",
		"nginx:1.25.3":                                             "  false",
	} {
		component, version, stock := naming.Image(sourcetest.Text("pod", image))
		if got := fmt.Sprintf("%s %s %t", component, version, stock); got != want {
			t.Errorf("%s: got %q, want %q", image, got, want)
		}
	}
}

func FuzzRecognise(f *testing.F) {
	for _, c := range lines {
		f.Add(c.line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, found := range recognise(line) {
			for _, word := range append(found.Args, found.Program, found.Version) {
				sourcetest.Inside(t, word.Span())
			}
		}
	})
}
