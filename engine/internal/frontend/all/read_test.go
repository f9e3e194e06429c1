package all

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/patch"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

const kubeletConfig = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"

func setOf(name, content string) model.Set {
	return FrontEnds().Plain(FrontEnds().PlaceOf(name), source.NewFile(name, []byte(content)))
}

func TestPlaceOf(t *testing.T) {
	for name, want := range map[string]model.Place{
		"kubelet.service.tmpl":                      {Name: "kubelet.service"},
		"etc/default/kubelet":                       {Name: "kubelet", Machine: ".", Install: "/etc/default/kubelet"},
		"n1/usr/lib/systemd/system/kubelet.service": {Name: "kubelet.service", Machine: "n1", Install: "/usr/lib/systemd/system/kubelet.service"},
		"a/b/var/lib/kubelet/config.yaml.in":        {Name: "config.yaml", Machine: "a/b", Install: "/var/lib/kubelet/config.yaml"},
		"myetc/default/kubelet":                     {Name: "kubelet"},
	} {
		want.Path = name
		if got := FrontEnds().PlaceOf(name); got != want {
			t.Errorf("%s is at %+v, want %+v", name, got, want)
		}
	}
}

func TestRelevant(t *testing.T) {
	for _, test := range []struct {
		name, head string
		want       bool
	}{
		{"a.yaml", kubeletConfig, true},
		{"kubelet", "ARGS=", true},
		{"policy", "apiVersion: audit.k8s.io/v1\n", true},
		{"audit.yaml", "apiVersion: audit.k8.io/v1\n", true},
		{"a.yaml", "k\x00u\x00b\x00e\x00l\x00e\x00t\x00", true},
		{"kubelet", "\x7fELF\x02\x01\x00", false},
		{"kubelet.tar", "kubelet.yaml\x00\x00", false},
		{"app.yaml", "apiVersion: apps/v1\nkind: Deployment\n", false},
		{"kubelet.go", kubeletConfig, false},
		{"README", kubeletConfig, false},
	} {
		if got := FrontEnds().Relevant(test.name, []byte(test.head)); got != test.want {
			t.Errorf("%s: got %t", test.name, got)
		}
	}
}

// inCloudConfig wraps a file in a document that writes it.
func inCloudConfig(content string) string {
	return "write_files:\n- path: /etc/kubelet.yaml\n  content: |\n    " + strings.ReplaceAll(content, "\n", "\n    ")
}

func embeddedAt(depth int) string {
	content := kubeletConfig
	for range depth {
		content = inCloudConfig(content)
	}
	return content
}

func TestEmbeddingUpToTheLimit(t *testing.T) {
	set := setOf("user-data", embeddedAt(frontend.MaxDepth))
	if got := set.Files[0].Documents[0].Node.Get("kind").Span().String(); got != "KubeletConfiguration" || len(set.Unchecked) > 0 {
		t.Errorf("the innermost kind is at %q, and %v is unchecked", got, set.Unchecked)
	}
}

// gzipped returns a document that writes a file some times.
func gzipped(content string, times int) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(content)) // a buffer takes anything
	_ = writer.Close()
	item := "- {path: /etc/default/kubelet, encoding: gz+b64, content: " + base64.StdEncoding.EncodeToString(packed.Bytes()) + "}\n"
	return "write_files:\n" + strings.Repeat(item, times)
}

func doublingVariables() string {
	var pod strings.Builder
	pod.WriteString("kind: Pod\nspec:\n  containers:\n  - command: [kube-proxy, $(V60)]\n    env:\n    - {name: V0, value: a}\n")
	for i := range 60 {
		fmt.Fprintf(&pod, "    - {name: V%d, value: $(V%d)$(V%d)}\n", i+1, i, i)
	}
	return pod.String()
}

func TestLimits(t *testing.T) {
	const kind = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nkubeadmConfigPatches:\n"
	for _, test := range []struct{ content, want string }{
		{embeddedAt(frontend.MaxDepth + 1), "embedded more than"},
		{gzipped(strings.Repeat("\x00", source.MaxFileSize+1), 20), "hold more than"},
		{doublingVariables(), "expand to more than"},
		{kind + strings.Repeat("- 'kind: InitConfiguration'\n", patch.MaxPatches+1), "patches"},
		{kind + "- 'kind: InitConfiguration'\nkubeadmConfigPatchesJSON6902:\n- {group: kubeadm.k8s.io, version: v1beta3, kind: InitConfiguration, patch: '[{op: add, path: " + strings.Repeat("/a", 101) + "}]'}\n", "levels"},
		{"kind: Pod\nspec:\n  containers:\n  - command: [" + strings.Repeat("env, ", 17) + "kube-proxy]\n", "wrappers"},
		{gzipped(kubeletConfig+strings.Repeat("\n", source.MaxFileSize), 1), "larger than"},
	} {
		set := setOf("a.yaml", test.content)
		if len(set.Unchecked) != 1 || !strings.Contains(set.Unchecked[0].Message, test.want) {
			t.Errorf("%.40q leaves %v unchecked, want one note with %q", test.content, set.Unchecked, test.want)
		}
	}
}

func FuzzPlain(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.txtar") // the pattern is sound
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(file.Name, strings.NewReplacer("«error»", "", "«warning»", "", "«unchecked»", "").Replace(string(file.Data)))
		}
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		sourcetest.Inside(t, spansOf(setOf(name, content))...)
	})
}

func spansOf(set model.Set) []source.Span {
	var spans []source.Span
	var documents []model.Document
	for _, file := range set.Files {
		spans, documents = append(spans, file.Text.Span()), append(documents, file.Documents...)
		if file.Broken != nil {
			spans = append(spans, file.Broken.Span)
		}
	}
	for _, cluster := range set.Plans {
		spans, documents = append(spans, cluster.Node.StatedVersion().Span()), append(documents, cluster.Documents...)
	}
	for _, document := range documents {
		spans = append(spans, document.Node.Span())
	}
	for _, launch := range set.Launches {
		for _, arg := range slices.Concat(launch.Args, []model.Arg{{Text: launch.Version}}) {
			spans = append(spans, arg.Span())
		}
	}
	for _, broken := range set.Broken {
		spans = append(spans, broken.Span)
	}
	for _, note := range slices.Concat(set.Unchecked, set.Unevaluated) {
		spans = append(spans, note.Span)
	}
	return spans
}

// BenchmarkGrowth shows that ten times the flags, documents or files take ten times as long.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct{ name, head, unit string }{
		{"flags", "kind: Pod\nspec:\n  containers:\n  - command:\n    - kube-proxy\n", "    - --v=${LEVEL}\n"},
		{"documents", "", kubeletConfig + "---\n"},
		{"files", "write_files:\n", "- {path: /etc/default/kubelet, content: KUBELET_EXTRA_ARGS=--v=2}\n"},
		{"blocks", kubeletConfig, "{{ if .a }}\nmaxPods: 1\n{{ end }}\n"},
	} {
		for _, count := range []int{1000, 10_000} {
			content := shape.head + strings.Repeat(shape.unit, count)
			b.Run(fmt.Sprint(shape.name, "/", count), func(b *testing.B) {
				for b.Loop() {
					setOf("a.yaml", content)
				}
			})
		}
	}
}
