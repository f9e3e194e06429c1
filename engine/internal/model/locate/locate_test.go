package locate

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// fileAt makes a file of the tree. A path with "//" is installed at what follows.
func fileAt(spec string) *model.File {
	file := &model.File{Place: model.Place{Path: path.Clean(spec), Name: path.Base(spec)}}
	if machine, install, ok := strings.Cut(spec, "//"); ok {
		file.Machine, file.Install = machine, "/"+install
	}
	return file
}

func embedded(outer, machine, install string) *model.File {
	return &model.File{Place: model.Place{Path: outer, Name: path.Base(install), Machine: machine, Install: install, Embedded: true}}
}

// indexOf indexes files, of which those that start with "?" are not recognised. It returns the first too.
func indexOf(specs []string, more model.Set) (*Index, *model.File) {
	var set model.Set
	var paths []string
	for _, spec := range specs {
		file := fileAt(strings.TrimPrefix(spec, "?"))
		paths = append(paths, file.Path)
		if spec[0] != '?' {
			set.Files = append(set.Files, file)
		}
	}
	slices.Sort(paths)
	first := set.Files[0]
	set.Add(more)
	return New(paths, set, fileAt), first
}

func describe(m Match) string {
	switch {
	case m.Ambiguous:
		return "ambiguous"
	case m.File == nil:
		return "none"
	}
	return m.File.Path
}

func notWrong(file *model.File) bool { return !strings.Contains(file.Path, "wrong") }

func TestFind(t *testing.T) {
	hole := source.Hole("root", source.Span{}).String()
	for _, test := range []struct{ name, files, target, want string }{
		{"install path", ".//etc/u .//etc/default/k", "/etc/default/k", "etc/default/k"},
		{"unrecognised on the machine", "a//etc/u ?a/opt/k", "/opt/k", "a/opt/k"},
		{"another install path", ".//etc/u .//etc/sysconfig/k", "/etc/default/k", "none"},
		{"sibling machine", "a//etc/u b//etc/default/k", "/etc/default/k", "none"},
		{"loose file of a sibling machine", "a//etc/u b//etc/v b/k", "/opt/k", "none"},
		{"installed file from a loose one", "u root//etc/default/k", "/etc/default/k", "root/etc/default/k"},
		{"machine with its own unit", "u root//etc/default/k root//etc/u", "/etc/default/k", "none"},
		{"base name", "init/u ?init/environ/k", "/etc/kubernetes/k", "init/environ/k"},
		{"nearest", "a/u a/k k", "/etc/k", "a/k"},
		{"same folder", "a/u a/k a/old/k", "/etc/k", "a/k"},
		{"longest suffix", "u default/k sysconfig/k", "/etc/default/k", "default/k"},
		{"tie", "u a/k b/k", "/etc/k", "ambiguous"},
		{"wrong kind", "u wrong/k b/k", "/etc/k", "b/k"},
		{"flat sibling", "node1/u node2/u node2/k", "/etc/k", "none"},
		{"flat sibling below the root", "all/node1/u all/node2/u all/node2/k", "/etc/k", "none"},
		{"too far", "a/b/c/u d/e/k", "/etc/k", "none"},
		{"extension", "u kubelet.env", "/etc/sysconfig/kubelet", "kubelet.env"},
		{"folder in the name", "u kubelet-config.json", "/etc/kubelet/config.json", "kubelet-config.json"},
		{"hole in the folder", "u conf/k", hole + "/k", "conf/k"},
		{"hole before an install path", ".//etc/u .//etc/k", hole + "/etc/k", "etc/k"},
		{"relative", "a/u ?a/sub/k b/sub/k", "sub/k", "a/sub/k"},
		{"relative on a machine", ".//etc/a/u .//etc/k", "../k", "etc/k"},
		{"outside the tree", "u", "../../etc/passwd", "none"},
	} {
		index, from := indexOf(strings.Fields(test.files), model.Set{})
		if got := describe(index.Find(from, test.target, notWrong)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestManySiblingsAreNoRivals(t *testing.T) {
	var specs []string
	for i := range 2 * maxCandidates {
		specs = append(specs, fmt.Sprintf("n%d//etc/u", i), fmt.Sprintf("n%d//etc/sysconfig/k", i))
	}
	index, from := indexOf(specs, model.Set{})
	if got := describe(index.Find(from, "/etc/default/k", notWrong)); got != "none" {
		t.Errorf("got %s", got)
	}
}

func TestBinds(t *testing.T) {
	index, _ := indexOf([]string{"e2e/kind.yaml", "?e2e/mount/a", "?hack/b", "e2e/c"}, model.Set{Binds: []model.Bind{
		{Machine: "node", Install: "/mnt", Path: "./mount"},
		{Machine: "node", Install: "/mnt/inner", Path: "hack/b"},
		{Machine: "node", Install: "/abs", Path: "/home/me/repo/c"},
	}})
	from := embedded("e2e/kind.yaml", "node", "/kind/kubeadm.conf")
	for target, want := range map[string]string{"/mnt/a": "e2e/mount/a", "/mnt/inner": "hack/b", "/abs": "e2e/c", "/mnt/x": "none"} {
		if got := describe(index.Find(from, target, notWrong)); got != want {
			t.Errorf("%s: got %s, want %s", target, got, want)
		}
	}
	if got := rels(index.Under(from, "/mnt")); got != "a inner" {
		t.Errorf("the folder holds %s", got)
	}
}

func TestThrough(t *testing.T) {
	machine := model.ConfigMapMachine("proxy")
	index, from := indexOf([]string{"a//etc/pod", "a//etc/host/k", "a/etc/generated", "a/etc/cm", "b/cm"}, model.Set{
		Files: []*model.File{embedded("a/etc/cm", machine, "/key"), embedded("b/cm", machine, "/key")},
	})
	container := &model.Container{Mounts: []model.Mount{
		{Path: source.Plain("/in/"), Host: "/etc/host"},
		{Path: source.Plain("/in/map"), ConfigMap: "proxy"},
		{Path: source.Plain("/item"), ConfigMap: "proxy", Key: "key"},
		{Path: source.Plain("/empty")},
	}}
	for target, want := range map[string]string{
		"/in/k": "a/etc/host/k", "/in/map/key": "a/etc/cm", "/item": "a/etc/cm", "/in/map/generated": "a/etc/generated",
		"/etc/host/k": "none", "/inside/k": "none", "/empty/k": "none",
	} {
		if got := describe(index.Through(from, container, target, notWrong)); got != want {
			t.Errorf("%s: got %s, want %s", target, got, want)
		}
	}
}

func rels(entries []model.Entry) string {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Rel)
	}
	return strings.Join(names, " ")
}

func TestUnder(t *testing.T) {
	for _, test := range []struct{ name, files, want string }{
		{"on the machine", "a//etc/u a//etc/k.d/9 ?a/etc/k.d/10 ?a/etc/k.d/sub/1 b//etc/k.d/2", "10 9 sub/1"},
		{"by name", "u conf/k.d/1 ?conf/k.d/2", "1 2"},
		{"another program's", "u ?k.d/1", ""},
		{"sibling", "a//etc/u b//etc/k.d/1", ""},
		{"installed elsewhere", ".//etc/u .//usr/k.d/1", ""},
		{"tie", "u a/k.d/1 b/k.d/2", ""},
	} {
		index, from := indexOf(strings.Fields(test.files), model.Set{})
		if got := rels(index.Under(from, "/etc/k.d")); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestWithReplacesFiles(t *testing.T) {
	base, from := indexOf([]string{".//etc/u", ".//etc/k", "loose"}, model.Set{})
	installed, loose := fileAt(".//etc/k"), fileAt("loose")
	index := base.With(model.Set{Files: []*model.File{installed, loose}})
	if index.Find(from, "/etc/k", nil).File != installed || index.Find(from, "/opt/loose", nil).File != loose {
		t.Error("the layer does not replace the files below it")
	}
	if base.Find(from, "/etc/k", nil).File == installed {
		t.Error("the layer changed its base")
	}
}

func BenchmarkSiblingsLackAFile(b *testing.B) {
	for _, nodes := range []int{500, 5000} {
		var specs []string
		for i := range nodes {
			specs = append(specs, fmt.Sprintf("n%d//etc/u", i), fmt.Sprintf("n%d//etc/sysconfig/k", i))
		}
		index, from := indexOf(specs, model.Set{})
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			for b.Loop() {
				index.Find(from, "/etc/default/k", notWrong)
			}
		})
	}
}
