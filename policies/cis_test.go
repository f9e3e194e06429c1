package policies_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine"
)

// cisChecks are the automated checks of the benchmark that flags and config files can decide.
const cisChecks = `
	1.2.2 1.2.4 1.2.5 1.2.6 1.2.7 1.2.8 1.2.10 1.2.12 1.2.13 1.2.14 1.2.15 1.2.16 1.2.17 1.2.18 1.2.19
	1.2.21 1.2.22 1.2.23 1.2.24 1.2.25 1.2.26 1.2.30 1.3.2 1.3.3 1.3.4 1.3.5 1.3.6 1.3.7 1.4.1 1.4.2
	2.1 2.2 2.3 2.4 2.5 2.6 4.2.1 4.2.2 4.2.3 4.2.6 4.2.10 4.3.1`

func TestEachCISCheckHasOneRule(t *testing.T) {
	var tagged []string
	for _, rule := range builtIn(t).All() {
		for _, tag := range rule.Doc().Tags {
			check, isCheck := strings.CutPrefix(tag, "cis-")
			if !isCheck {
				continue
			}
			tagged = append(tagged, check)
			if rule.Profile != "cis" || rule.Doc().SecuritySeverity == "" {
				t.Errorf("%s must be in the profile and have a security-severity", rule.ID)
			}
		}
	}
	slices.Sort(tagged)
	if want := slices.Sorted(strings.FieldsSeq(cisChecks)); !slices.Equal(tagged, want) {
		t.Errorf("the rules are tagged\n%v, want\n%v", tagged, want)
	}
}

// cisFindings gives the findings of the profile on a tree.
func cisFindings(t *testing.T, tree fstest.MapFS, o engine.Options) []engine.Finding {
	t.Helper()
	result, err := engine.Check(t.Context(), tree, o)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(result.Findings, func(f engine.Finding) bool { return !strings.HasPrefix(f.Rule, "cis-") })
}

func TestCISOnStockKubeadm(t *testing.T) {
	tree := fstest.MapFS{"kubeadm.yaml": {Data: []byte("apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n")}}
	if found := cisFindings(t, tree, engine.Options{KubeVersion: "1.34"}); len(found) > 0 {
		t.Errorf("%s runs without the profile", found[0].Rule)
	}
	var failed []string
	for _, finding := range cisFindings(t, tree, engine.Options{KubeVersion: "1.34", Profiles: []string{"cis"}}) {
		failed = append(failed, regexp.MustCompile(`CIS ([\d.]+)`).FindStringSubmatch(finding.Message)[1])
	}
	slices.Sort(failed)
	if want := strings.Fields("1.2.15 1.2.16 1.2.17 1.2.18 1.2.19 1.2.30 1.2.5 1.3.2 1.4.1"); !slices.Equal(failed, want) {
		t.Errorf("the failed checks are %v, want %v", failed, want)
	}
}

func TestCISAsksOnlyForFlagsThatTheTargetHas(t *testing.T) {
	units := func(args map[string]string) fstest.MapFS {
		tree := fstest.MapFS{}
		for _, component := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy"} {
			text := "[Service]\nExecStart=/usr/bin/" + component + " --v=2" + args[component] + "\n"
			tree["etc/systemd/system/"+component+".service"] = &fstest.MapFile{Data: []byte(text)}
		}
		return tree
	}
	for _, version := range engine.KubeVersions() {
		o := engine.Options{KubeVersion: version, Profiles: []string{"cis"}}
		asked := map[string]string{}
		for _, finding := range cisFindings(t, units(nil), o) {
			for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(finding.Message, -1) {
				asked[finding.Component] += " " + flag + "=1"
			}
		}
		if asked["kube-apiserver"] == "" {
			t.Errorf("%s: nothing is asked of a bare API server", version)
		}
		result, err := engine.Check(t.Context(), units(asked), o)
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range result.Findings {
			if finding.Rule == "unknown-flag" || finding.Rule == "removed-flag" {
				t.Errorf("%s: %s", version, finding.Message)
			}
		}
	}
}
