package k3s_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

// What the distributions set by themselves is sound, so no rule may object to it.
func TestStockSettingsGetNoFinding(t *testing.T) {
	for _, product := range []string{"k3s", "rke2"} {
		for role, components := range map[string]int{"server": 6, "agent": 3} {
			tree := fstest.MapFS{
				"etc/systemd/system/a.service":            {Data: []byte("[Service]\nExecStart=/bin/" + product + " " + role + "\n")},
				"etc/rancher/" + product + "/config.yaml": {Data: []byte("token: a\n")},
			}
			result, err := engine.Check(t.Context(), tree, engine.Options{KubeVersion: catalog.Oldest().String() + "-" + catalog.Newest().String()})
			if err != nil {
				t.Fatal(err)
			}
			if result.Summary.Components != components {
				t.Errorf("a %s %s has %d components, want %d", product, role, result.Summary.Components, components)
			}
			for _, finding := range result.Findings {
				t.Errorf("%s %s: %s", product, role, finding.Message)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	for name, content := range map[string]string{
		"etc/rancher/k3s/config.yaml": "kubelet-arg:\n" + strings.Repeat("- v-=2\n", 10_001),
		"install.sh":                  "#!/bin/sh\n" + strings.Repeat("k3s agent -v 2\n", 501),
	} {
		result, err := engine.Check(t.Context(), fstest.MapFS{name: {Data: []byte(content)}}, engine.Options{KubeVersion: "1.34"})
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Findings) != 1 || result.Findings[0].Rule != "unchecked-file" {
			t.Errorf("%s has %d findings, want one that says it was not checked", name, len(result.Findings))
		}
	}
}

// FuzzPlan starts from the files of the cases, and checks that every place lies inside the file.
func FuzzPlan(f *testing.F) {
	names, _ := filepath.Glob("../../../../testdata/cases/distributions/*.txtar") // the pattern is sound
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			_, path, _ := strings.Cut(file.Name, "/")
			f.Add(path, file.Data)
		}
	}
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		if !fs.ValidPath(name) || name == "." {
			t.Skip()
		}
		list, file := all.FrontEnds(), source.NewFile(name, content)
		set := list.Plain(list.PlaceOf(name), file)
		index := locate.New([]string{name}, set, func(string) *model.File { return nil })
		for _, plan := range list.Plan(frontend.Site{Set: set, Index: index, Claimed: func(*model.File) bool { return false }}).Plans {
			older, newer := plan.Launches(23, index), plan.Launches(33, index)
			if len(older) != len(newer) {
				t.Errorf("the plan has %d launches on 1.23 and %d on 1.33", len(older), len(newer))
			}
			for _, launch := range append(older, newer...) {
				for _, arg := range launch.Args {
					sourcetest.Inside(t, arg.Span())
				}
				for _, remark := range launch.Remarks {
					sourcetest.Inside(t, remark.Span)
				}
			}
		}
	})
}
