package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/engine/internal/present/wording"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
	"github.com/kubevet/kubevet/rules"
)

// lines gives each finding as "path level rule: message".
func lines(result pipeline.Result) []string {
	var all []string
	for _, f := range result.Findings {
		all = append(all, fmt.Sprintf("%s %s %s: %s", f.Span.File.Path, f.Level(), f.Rule, wording.Message(f)))
	}
	return all
}

// expect compares the findings with patterns of the form "start…end".
func expect(t *testing.T, result pipeline.Result, want ...string) {
	t.Helper()
	if got := lines(result); !slices.EqualFunc(got, want, func(line, pattern string) bool {
		start, end, _ := strings.Cut(pattern, "…")
		return strings.HasPrefix(line, start) && strings.HasSuffix(line, end)
	}) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func extraArgs(node, args string) string {
	return "-- " + node + "/etc/default/kubelet --\nKUBELET_EXTRA_ARGS=" + args + "\n"
}

func TestAnAssumedVersionKeepsOnlyTimelessErrors(t *testing.T) {
	result := checktest.Run(t, checktest.Options(t, "", extraArgs("a", "--nonsense --network-plugin=cni")))
	expect(t, result, "a/etc/default/kubelet error unknown-flag…", "a/etc/default/kubelet warning removed-flag…is only assumed.")
	if len(result.Notices) != 1 {
		t.Errorf("the notices are %q", result.Notices)
	}
}

func TestAVersionNewerThanTheCatalogMayHaveNewNames(t *testing.T) {
	result := checktest.Run(t, checktest.Options(t, "1.99", extraArgs("a", "--nonsense --network-plugin=cni --max-pod=1")))
	expect(t, result, "a/etc/default/kubelet warning unknown-flag…may have added it.", "a/etc/default/kubelet error removed-flag…", "a/etc/default/kubelet error unknown-flag…")
	if want := "so 1.99 is checked as " + catalog.Newest().String(); len(result.Notices) != 1 || !strings.Contains(result.Notices[0], want) {
		t.Errorf("the notices are %q", result.Notices)
	}
}

func TestAVersionOlderThanTheCatalogMayLackACheck(t *testing.T) {
	const unit = "-- kube-apiserver.service --\n[Service]\nExecStart=/usr/bin/kube-apiserver --runtime-config=api/all $MORE\n"
	for version, want := range map[string]rules.Level{"1.16": rules.Warning, "1.17": rules.Error} {
		result := checktest.Run(t, checktest.Options(t, version, unit))
		if at := slices.IndexFunc(result.Findings, func(f judge.Finding) bool { return f.Rule == "invalid-runtime-config" }); at < 0 || result.Findings[at].Level() != want {
			t.Errorf("%s gives %v, want the level %s", version, result.Findings, want)
		}
	}
}

func TestAVersionOlderThanTheCatalogMayHaveAnyName(t *testing.T) {
	result := checktest.Run(t, checktest.Options(t, "1.7", extraArgs("a", "--require-kubeconfig --api-servers=a --max-pod=1")))
	expect(t, result, "a/etc/default/kubelet warning removed-flag…may accept it.", "a/etc/default/kubelet warning unknown-flag…", "a/etc/default/kubelet error unknown-flag…")
}

func TestARangeGivesAFindingOnceWithItsMinors(t *testing.T) {
	result := checktest.Run(t, checktest.Options(t, "1.22-1.25", extraArgs("a", "--network-plugin=cni")))
	expect(t, result, "a/etc/default/kubelet error removed-flag…This holds on 1.24-1.25.")
}

func TestAWarningSaysThatItRestsOnAnAssumedVersion(t *testing.T) {
	files := extraArgs("a", "--container-runtime-endpoint=unix:///run/dockershim.sock")
	for version, want := range map[string]bool{"": true, "1.34": false} {
		got := lines(checktest.Run(t, checktest.Options(t, version, files)))
		i := slices.IndexFunc(got, func(line string) bool { return strings.Contains(line, "dockershim-socket") })
		if i < 0 || strings.HasSuffix(got[i], "is only assumed.") != want {
			t.Errorf("version %q gives %q", version, got)
		}
	}
}

func TestAnErrorHoldsOnAllVersionsThatTheFilesAllow(t *testing.T) {
	files := extraArgs("a", "--network-plugin=cni --keep-terminated-pod-volumes")
	for evidence, ending := range map[string]string{
		"-- versions.env --\nKUBE_VERSION=1.30\nKUBELET_VERSION=1.33\n": "the files state 1.30 and 1.33.",
		"-- .tool-versions --\nkubectl 1.31.0\n":                        "1.31 is only assumed from kubectl's.",
	} {
		got := lines(checktest.Run(t, checktest.Options(t, "", files+evidence)))
		got = slices.DeleteFunc(got, func(line string) bool { return !strings.Contains(line, " removed-flag:") })
		if len(got) != 2 || !strings.Contains(got[0], " error ") || !strings.Contains(got[1], " warning ") || !strings.HasSuffix(got[1], ending) {
			t.Errorf("%q gives %q", evidence, got)
		}
	}
}

func TestAComponentTakesItsPeersVersion(t *testing.T) {
	pod := "-- a/etc/kubernetes/manifests/p.yaml --\napiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n" +
		"  - name: p\n    image: registry.k8s.io/kube-scheduler:v1.23.1\n    command: [kube-scheduler, --master=https://h]\n"
	result := checktest.Run(t, checktest.Options(t, "", pod+extraArgs("a", "--network-plugin=cni")+extraArgs("b", "--network-plugin=cni")))
	expect(t, result, "b/etc/default/kubelet warning removed-flag…")
}

func TestAPathSelectsTheComponentsThatItTakesPartIn(t *testing.T) {
	unit := "-- a/etc/systemd/system/kubelet.service --\n[Service]\nEnvironmentFile=/etc/default/kubelet\nExecStart=/usr/bin/kubelet --config=/etc/kubelet.yaml $KUBELET_EXTRA_ARGS\n"
	options := checktest.Options(t, "1.34", unit+extraArgs("a", "--nonsense")+extraArgs("b", "--nonsense"))
	options.Selected = func(path string) bool { return strings.HasSuffix(path, ".service") }
	expect(t, checktest.Run(t, options), "a/etc/default/kubelet error unknown-flag…")
}

func TestWhatKubeadmRefusesIsNotReportedAgainForItsComponents(t *testing.T) {
	config := "-- k.yaml --\napiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nnetworking:\n  serviceSubnet: 10.0.0.0/8\n"
	expect(t, checktest.Run(t, checktest.Options(t, "1.30", config)), "k.yaml error kubeadm-subnet…")
}

func TestWhatIsPastALimitIsUncheckedAndTheRestIsChecked(t *testing.T) {
	const head = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	for archive, want := range map[string]string{
		extraArgs("a", strings.Repeat("--v=2 ", 10_001)):                                "this command line has more than 10000 values.",
		"-- a/k.yaml --\n" + head + strings.Repeat("maxPods: 1\n", 10_001):              "this document has more than 10000 values.",
		"-- a/k.yaml --\n" + strings.Repeat("---\n"+head+"tlsCipherSuites: []\n", 3600): "and only the first were read.",
	} {
		options := checktest.Options(t, "1.34", archive+extraArgs("b", "--nonsense"))
		options.Enabled = func(rule *rules.Rule, _ string) bool { return rule.ID == "unknown-flag" }
		expect(t, checktest.Run(t, options), "a/…"+want, "b/etc/default/kubelet error unknown-flag…")
	}
}

// faultyTree panics when one file is read.
type faultyTree struct {
	pipeline.Tree
	path string
}

func (t faultyTree) Read(path string) (*source.File, error) {
	if path == t.path {
		panic("out of order")
	}
	return t.Tree.Read(path)
}

func TestAPanicCostsOneFile(t *testing.T) {
	options := checktest.Options(t, "1.34", extraArgs("a", "--nonsense")+extraArgs("b", "--nonsense"))
	options.Tree = faultyTree{options.Tree, "a/etc/default/kubelet"}
	result := checktest.Run(t, options)
	expect(t, result, "a/etc/default/kubelet error unchecked-file…(out of order).", "b/etc/default/kubelet error unknown-flag…")
	if !result.Panicked {
		t.Error("the result does not say that kubevet failed")
	}
}

func TestTheNumberOfCoresChangesNothing(t *testing.T) {
	var archive strings.Builder
	for i := range 60 {
		archive.WriteString(extraArgs(fmt.Sprint("node", i), fmt.Sprintf("--max-pods=%d --nonsense-%d", i%7-3, i%5)))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := lines(checktest.Run(t, checktest.Options(t, "1.34", archive.String())))
	runtime.GOMAXPROCS(8)
	if together := lines(checktest.Run(t, checktest.Options(t, "1.34", archive.String()))); len(alone) < 120 || !slices.Equal(alone, together) {
		t.Errorf("one core finds\n%q\nand eight\n%q", alone, together)
	}
}

func TestACancelledRunFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pipeline.Run(ctx, checktest.Options(t, "", extraArgs("a", "--v=2"))); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
