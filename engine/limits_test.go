package engine_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

func TestWhatIsNotCheckedFailsTheRun(t *testing.T) {
	const (
		config = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
		unit   = "[Service]\nExecStart=/usr/bin/kubelet --config=/etc/node/settings.yaml\n"
	)
	padding := strings.Repeat("# padding\n", 500_000)
	for name, c := range map[string]struct {
		files map[string]string
		// file gets a finding of this rule and level.
		file, rule string
		level      rules.Level
	}{
		"large":                {map[string]string{"a.yaml": config + padding}, "a.yaml", engine.UncheckedFile, rules.Error},
		"large, padding first": {map[string]string{"a.yaml": padding + config}, "a.yaml", engine.UncheckedFile, rules.Error},
		"large env file":       {map[string]string{"a.env": padding + "KUBELET_EXTRA_ARGS=--v=2\n"}, "a.env", engine.UncheckedFile, rules.Error},
		"large JSON on a line": {
			map[string]string{"a.json": `{"a":"` + strings.Repeat("a", len(padding)) + `","apiVersion":"kubelet.config.k8s.io/v1beta1"}`},
			"a.json", engine.UncheckedFile, rules.Error,
		},
		"large, and only named": {
			map[string]string{"etc/systemd/system/kubelet.service": unit, "etc/node/settings.yaml": padding},
			"etc/node/settings.yaml", engine.UncheckedFile, rules.Error,
		},
		"large bundle of CRDs": {
			map[string]string{"crds.yaml": "apiVersion: apiextensions.k8s.io/v1\ndescription: What the kubelet reports.\n" + padding},
			"crds.yaml", engine.UncheckedFile, rules.Warning,
		},
		"too many values": {
			map[string]string{"a.env": "KUBELET_EXTRA_ARGS=" + strings.Repeat("--v=2 ", 10_001) + "\n"}, "a.env", engine.UncheckedFile, rules.Error,
		},
		"under a suppression comment": {
			map[string]string{"a.env": "# kubevet:ignore unchecked-file it is long\nKUBELET_EXTRA_ARGS=" + strings.Repeat("--v=2 ", 10_001) + "\n"},
			"a.env", engine.UncheckedFile, rules.Error,
		},
		"failed rule": {
			map[string]string{
				"a.yaml": config, ".kubevet.yaml": "policies: [ours]\n",
				"ours/conflict.rego": "# METADATA\n# title: Two values\n# custom:\n#   level: note\npackage rules.conflict\n\n" +
					"v := 1 if input.minor > 0\n\nv := 2 if input.minor > 1\n\nfindings contains {\"message\": \"m\", \"blame\": [\"--v\"]} if v == 1\n",
			},
			"a.yaml", engine.UncheckedFile, rules.Error,
		},
		"a script with carriage returns alone": {
			map[string]string{"run.sh": "#!/bin/sh\rkube-proxy --kubeconfig=/k\r"}, "run.sh", "syntax-error", rules.Error,
		},
		"a fault far down is found": {
			map[string]string{"a.env": strings.Repeat("A=1\n", 50_000) + "KUBELET_EXTRA_ARGS=--no-such-flag\n"}, "a.env", "unknown-flag", rules.Error,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := fstest.MapFS{}
			for path, content := range c.files {
				tree[path] = &fstest.MapFile{Data: []byte(content)}
			}
			// An unknown version lowers many errors, and must not lower these.
			for _, version := range []string{"1.34", ""} {
				result, err := engine.Check(t.Context(), tree, engine.Options{KubeVersion: version})
				if err != nil {
					t.Fatal(err)
				}
				var worst rules.Level
				for _, f := range result.Findings {
					if f.Rule == c.rule && f.Location.Path == c.file {
						worst = max(worst, f.Level)
					}
				}
				if worst != c.level {
					t.Errorf("on version %q, got %+v, want %s as %s", version, result.Findings, c.rule, c.level)
				}
			}
			excluded, err := engine.Check(t.Context(), tree, engine.Options{KubeVersion: "1.34", Exclude: []string{c.file}})
			if err != nil || excluded.Reaches(rules.Error) {
				t.Errorf("with the file excluded, got %+v, %v", excluded, err)
			}
		})
	}
}
