package fix_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/fix"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/rules"
)

const (
	unit   = "[Service]\nExecStart=/bin/kubelet --config=/etc/z.yaml "
	config = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
)

// run fixes a kubelet by one rule, which asks for edits as long as a condition holds.
func run(t *testing.T, flags, fields, when, edits string) *fix.Outcome {
	t.Helper()
	rule := fmt.Sprintf("title: T\nlevel: warning\nwhen: %q\nmessage: M\nblame: [--config]\nfix: {safe: true, edits: [%s]}\n", when, edits)
	set, err := rules.Load(fstest.MapFS{"rule.cel.yaml": {Data: []byte(rule)}})
	if err != nil {
		t.Fatal(err)
	}
	files, err := tree.Open(fstest.MapFS{
		"etc/systemd/system/kubelet.service": {Data: []byte(unit + flags + "\n")},
		"etc/z.yaml":                         {Data: []byte(config + fields)},
	}, tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	start, err := fix.Start(files, func(draft pipeline.Tree, observe func(*effective.Component)) (pipeline.Result, error) {
		target := func(string) catalog.Range { return catalog.Range{From: 34, To: 34} }
		return pipeline.Run(t.Context(), pipeline.Options{Tree: draft, Rules: set, Observe: observe, Target: target})
	})
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := fix.Run(start, fix.Options{Wanted: func(result pipeline.Result) []judge.Finding { return result.Findings }})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestEdits(t *testing.T) {
	for name, c := range map[string]struct {
		flags, fields, when, edits string
		// want has the changed files in the order of writing, without their first lines, or else the refusal.
		want string
	}{
		"the file that a value moves to comes first": {
			"--v=2 --register-with-taints=a:NoSchedule", "", "'--register-with-taints' in input.written",
			"{op: move, setting: --register-with-taints, to: config.registerWithTaints}",
			"registerWithTaints:\n- effect: NoSchedule\n  key: a\n|--v=2\n",
		},
		"a field moves to a flag": {
			"--v=2", "maxPods: 50\n", "!('--max-pods' in input.written)",
			"{op: move, setting: config.maxPods, to: --max-pods}", "--max-pods=50 --v=2\n|",
		},
		"removal takes what was overridden too": {
			"--max-pods=1 --v=2", "maxPods: 50\n", "'config.maxPods' in input.written", "{op: remove, setting: config.maxPods}", "--v=2\n|",
		},
		"every use of a flag goes": {
			"--v=1 --node-ip=::1 --v 2", "", "'--v' in input.written", "{op: remove, setting: --v}", "--node-ip=::1\n",
		},
		"a field is set where it is given": {
			"--max-pods=1", "maxPods: 50\n", "input.config.maxPods < 9", "{op: set, setting: config.maxPods, value: 9}", "--max-pods=9\n",
		},
		"a bare flag gets a value": {
			"--fail-swap-on", "", "input.config.failSwapOn", "{op: set, setting: --fail-swap-on, value: false}", "--fail-swap-on=false\n",
		},
		"two fields share a new key": {
			"", "", "input.config.logging.verbosity == 0",
			"{op: set, setting: config.logging.verbosity, value: 2}, {op: set, setting: config.logging.format, value: json}",
			"logging:\n  format: json\n  verbosity: 2\n",
		},
		"a key with dots is renamed": {
			"", "evictionHard: {memory.free: 1Gi}\n", "'memory.free' in input.config.evictionHard",
			"{op: rename, setting: [config.evictionHard, memory.free], to: memory.available}", "evictionHard: {memory.available: 1Gi}\n",
		},
		"a flag hides the new key": {
			"--kube-reserved=cpu=1", "", "true", "{op: set, setting: config.kubeReserved.pid, value: '9'}", "a flag would override the new value",
		},
		"the new name is taken": {
			"--v=1 --max-pods=2", "", "true", "{op: rename, setting: --v, to: --max-pods}", "--max-pods is given already",
		},
		"other settings would go": {
			"", "maxPods: 50\n", "'--config' in input.written", "{op: remove, setting: --config}",
			"it would change maxPods for the kubelet of etc/systemd/system/kubelet.service, on 1.34",
		},
		"a whole document is no setting": {"", "", "true", "{op: remove, setting: config}", "no file in the tree holds the setting"},
		"the value is there already":     {"--v=1", "", "true", "{op: set, setting: --v, value: 1}", "the edit would change nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := run(t, c.flags, c.fields, c.when, c.edits)
			var got []string
			for _, file := range outcome.Files {
				got = append(got, strings.TrimPrefix(strings.TrimPrefix(file.New.Content, unit), config))
			}
			for _, finding := range outcome.Findings {
				got = append(got, fmt.Sprint(outcome.Refusal(finding)))
			}
			if got := strings.Join(got, "|"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
