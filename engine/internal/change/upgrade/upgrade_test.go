package upgrade_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/fix"
	"github.com/kubevet/kubevet/engine/internal/change/upgrade"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/policies"
	"github.com/kubevet/kubevet/rules"
)

var builtIn = sync.OnceValues(func() (*rules.Set, error) { return rules.Load(policies.FS) })

// plan returns a line for each finding: its step, level, rule, settings and timing.
func plan(t *testing.T, from, to catalog.Minor, contents map[string]string) []string {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, content := range contents {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	set, err := builtIn()
	if err != nil {
		t.Fatal(err)
	}
	files, err := tree.Open(fsys, tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	route, err := upgrade.Plan(files, func(change func(*pipeline.Options)) fix.Checker {
		return func(draft pipeline.Tree, observe func(*effective.Component)) (pipeline.Result, error) {
			o := pipeline.Options{Tree: draft, Rules: set, Observe: observe}
			change(&o)
			return pipeline.Run(t.Context(), o)
		}
	}, func(string) catalog.Range { return catalog.Range{From: from, To: from} }, to)
	if err != nil {
		return []string{err.Error()}
	}
	var lines []string
	for _, f := range route.Findings {
		note := route.Note(f)
		lines = append(lines, fmt.Sprintf("%d %s %s %s now=%t", note.Step, f.Level(), f.Rule, strings.Join(f.Settings, " "), note.Now))
	}
	return lines
}

func cluster(version, more string) string {
	return "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: " + version + "\n" + more
}

func extraArgs(flags string) map[string]string {
	return map[string]string{"etc/default/kubelet": `KUBELET_EXTRA_ARGS="` + flags + `"`}
}

func TestPlan(t *testing.T) {
	for name, c := range map[string]struct {
		from, to   catalog.Minor
		files      map[string]string
		has, lacks []string
	}{
		"a flag with its default can go now, and another must wait": {
			from: 22, to: 24, files: extraArgs("--cni-bin-dir=/opt/cni/bin --cni-conf-dir=/cni"),
			has: []string{"0 warning deprecated-flag --cni-conf-dir", "24 error removed-flag --cni-bin-dir now=true", "24 error removed-flag --cni-conf-dir now=false"},
			// A part of a command line does not show what is unset.
			lacks: []string{"23 ", "changed-default"},
		},
		"a gate that holds back a later default must wait": {
			from: 20, to: 25, files: extraArgs("--feature-gates=IPv6DualStack=false"),
			has: []string{"23 error locked-feature-gate IPv6DualStack now=false"},
		},
		"what is wrong today is listed once": {
			from: 30, to: 32, files: extraArgs("--network-plugin=cni"),
			has: []string{"0 error removed-flag"}, lacks: []string{"31 ", "32 "},
		},
		"the files' version is the start, and no skew": {
			to: 34, files: map[string]string{"kubeadm.yaml": cluster("v1.30.1", "")},
			has:   []string{"31 warning deprecated-api-version apiVersion now=false", "32 note changed-default --node-monitor-grace-period now=true"},
			lacks: []string{"kubeadm-version", "30 "},
		},
		"a setting that is given has no default": {
			to: 32, files: map[string]string{"kubeadm.yaml": cluster("v1.31.1", "controllerManager: {extraArgs: {node-monitor-grace-period: 40s}}")},
			has: []string{"0 warning deprecated-api-version", "32 note changed-default gates on"}, lacks: []string{"node-monitor-grace-period"},
		},
		"a flag can be renamed as soon as both names exist": {
			to: 25, files: map[string]string{"kubeadm.yaml": cluster("v1.24.1", "controllerManager: {extraArgs: {experimental-cluster-signing-duration: 1h}}")},
			has: []string{"25 error removed-flag --experimental-cluster-signing-duration now=true", "25 note changed-default imageRepository"},
		},
		"each cluster starts from its own version": {
			to: 32, files: map[string]string{"a.yaml": cluster("v1.29.1", ""), "b.yaml": strings.Replace(cluster("v1.31.1", ""), "v1beta3", "v1beta4", 1)},
			has: []string{"31 warning deprecated-api-version"}, lacks: []string{"error"},
		},
		"no start":  {to: 34, files: extraArgs("--v=2"), has: []string{"--from"}},
		"downgrade": {from: 34, to: 30, files: extraArgs("--v=2"), has: []string{"1.30 is older than 1.34"}},
	} {
		t.Run(name, func(t *testing.T) {
			lines := plan(t, c.from, c.to, c.files)
			for _, text := range slices.Concat(c.has, c.lacks) {
				if found := slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, text) }); found != slices.Contains(c.has, text) {
					t.Errorf("found %q: %t, in\n%s", text, found, strings.Join(lines, "\n"))
				}
			}
		})
	}
}
