package kubespray_test

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/kubespray"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

func TestPins(t *testing.T) {
	const (
		address = "https://github.com/kubernetes-sigs/kubespray"
		image   = "docker run quay.io/kubespray/kubespray:"
	)
	for name, test := range map[string]struct {
		files          map[string]string
		defines, minor string
	}{
		"a collection":             {files: map[string]string{"requirements.yml": "collections:\n- {name: community.general, version: 2.13.0}\n- name: " + address + "\n  type: git\n  version: v2.28.1\n"}, minor: "1.32"},
		"one from Galaxy":          {files: map[string]string{"requirements.yaml": "collections:\r\n- name: kubernetes_sigs.kubespray\r\n  version: '2.29.0'\r\n"}, minor: "1.33"},
		"one in its address":       {files: map[string]string{"requirements.yml": "collections:\n- git+" + address + ".git,release-2.27\n"}, minor: "1.31"},
		"a range of them":          {files: map[string]string{"requirements.yml": "collections:\n- {name: kubernetes_sigs.kubespray, version: '>=2.25.0'}\n"}},
		"broken requirements":      {files: map[string]string{"requirements.yml": "collections: [kubespray\n"}},
		"a submodule":              {files: map[string]string{".gitmodules": "[submodule \"a\"]\n\turl = ../a\n\tbranch = v2.20\n[submodule \"b\"]\n\tbranch = release-2.24\n\turl = " + address + ".git\n"}, minor: "1.28"},
		"one without a branch":     {files: map[string]string{".gitmodules": "[submodule \"a\"]\n\turl = ../a\n\tbranch = v2.20\n[submodule \"b\"]\n\turl = " + address + "\n"}},
		"an image":                 {files: map[string]string{"run.sh": "# " + image + "v2.20.0\n" + image + "v2.30.0 bash\n"}, minor: "1.34"},
		"a clone":                  {files: map[string]string{"Makefile": "get:\n\tgit clone --branch v2.21.0 " + address + ".git\n"}, minor: "1.25"},
		"its branch last":          {files: map[string]string{"get.sh": "git clone " + address + " -b release-2.26\n"}, minor: "1.30"},
		"prose":                    {files: map[string]string{"README.md": image + "v2.30.0\n"}},
		"a release after the last": {files: map[string]string{"run.sh": image + "v2.99.0\n"}},
		"pins that disagree":       {files: map[string]string{"a.sh": image + "v2.29.0\n", "b.sh": image + "v2.30.0\n", "c.sh": image + "v2.30.0\n"}},
		"the nearest":              {files: map[string]string{"lab/run.sh": image + "v2.29.0\n", "prod/run.sh": image + "v2.30.0\n", "run.sh": image + "v2.28.0\n"}, minor: "1.34"},
		"one that is left behind":  {files: map[string]string{"run.sh": image + "v2.24.0\n"}, defines: "ipv6_stack"},
	} {
		t.Run(name, func(t *testing.T) {
			pin := kubespray.FindPins(templatetest.NewTree(test.files)).For("prod/hosts.ini")
			if got := pin.Version(func(name string) bool { return name == test.defines }); got.String() != test.minor || test.minor != "" && got.Span().String() != pin.Release.String() {
				t.Errorf("got %q at %q, want %q", got, got.Span(), test.minor)
			}
		})
	}
}
