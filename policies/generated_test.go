package policies_test

import (
	"archive/zip"
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"text/template"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/policies"
	"github.com/kubevet/kubevet/rules"
)

var update = flag.Bool("update", false, "write the generated files")

// generated checks a generated file, or with -update writes it if it differs.
func generated(t *testing.T, file string, want []byte) {
	t.Helper()
	if got, _ := os.ReadFile(file); !bytes.Equal(got, want) {
		outOfDate(t, file, func() error { return os.WriteFile(file, want, 0o666) })
	}
}

func outOfDate(t *testing.T, file string, refresh func() error) {
	t.Helper()
	if !*update {
		t.Errorf("%s is out of date; run: go generate ./policies", file)
	} else if err := refresh(); err != nil {
		t.Fatal(err)
	}
}

// The archive is kept unpacked, so that changes to different rules touch different files.
func TestGeneratedCode(t *testing.T) {
	data, err := rules.Precompile(policies.FS)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.File {
		want, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		generated(t, file.Name, want)
	}
	present, err := fs.Glob(policies.FS, "precompiled/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range present {
		if _, err := fs.Stat(archive, file); err != nil {
			outOfDate(t, file, func() error { return os.Remove(file) })
		}
	}
}

var reference = template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).Parse(`# Rules

<!-- Generated from the rules' metadata by: go generate ./policies -->

These are the built-in rules. ` + "`kubevet explain RULE`" + ` prints one, and [settings](configuration.md) change its level or
turn it off. A finding may be less grave than its rule, as when a file that is not in the tree could overturn it.
{{range .}}
## {{.Title}}

| Rule | Level | Finds |
|---|---|---|
{{range .Rules}}| [{{.ID}}](#{{.ID}}) | {{.Level}} | {{.Title}} |
{{end}}{{range .Rules}}
### {{.ID}}

{{.Description}}

Level: {{.Level}}.
{{- with .Components}} Components: {{join . ", "}}.{{end}}
{{- with .Since}} From {{.}}.{{end}}
{{- with .Until}} Up to {{.}}.{{end}}
{{- with .Profile}} Profile: {{.}}.{{end}}
{{- with .Source}} [Source](../{{.}}).{{end}}
{{end}}{{end}}`))

// sections are the folders of rules, in the reference's order. The engine's own rules are in none.
var sections = [][2]string{
	{".", "Files and suppressions"},
	{"common", "All components"},
	{"systemd", "systemd"},
	{"kubeadm", "kubeadm"},
	{"k3s", "k3s and RKE2"},
	{"distributions", "Other distributions"},
	{"kubelet", "kubelet"},
	{"kube-proxy", "kube-proxy"},
	{"control-plane", "The control plane"},
	{"kube-apiserver", "kube-apiserver"},
	{"kube-controller-manager", "kube-controller-manager"},
	{"kube-scheduler", "kube-scheduler"},
	{"etcd", "etcd"},
	{"documents", "The files that components name"},
	{"pods", "Pods"},
	{"cluster", "Across components"},
	{"neighbours", "Container runtimes and network plugins"},
	{"cis", "The CIS profile"},
}

func TestGeneratedReference(t *testing.T) {
	all, err := engine.Rules(fstest.MapFS{}, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	page := make([]struct {
		Title string
		Rules []engine.Rule
	}, len(sections))
	for _, rule := range all {
		folder := path.Base(path.Dir(rule.Source))
		i := slices.IndexFunc(sections, func(section [2]string) bool { return section[0] == folder })
		if i < 0 {
			t.Fatalf("the folder %s needs a title in sections", folder)
		}
		page[i].Title, page[i].Rules = sections[i][1], append(page[i].Rules, rule)
	}
	var text bytes.Buffer
	if err := reference.Execute(&text, page); err != nil {
		t.Fatal(err)
	}
	generated(t, "../docs/rules.md", text.Bytes())
}
