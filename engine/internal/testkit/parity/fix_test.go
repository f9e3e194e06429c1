package parity_test

import (
	"maps"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/tools/txtar"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/engine/internal/testkit/parity"
)

const fixMinor catalog.Minor = 34

// fixedCase returns the tree of one of the engine's fix cases, before and after all fixes.
func fixedCase(t *testing.T, name, folder string) (before, after fstest.MapFS) {
	t.Helper()
	if os.Getenv("KUBEVET_ORACLES") != "1" {
		t.Skip("set KUBEVET_ORACLES=1 to run real binaries")
	}
	archive, err := txtar.ParseFile("../../../testdata/fix/" + name + ".txtar")
	must(t, err)
	before = fstest.MapFS{}
	for _, file := range archive.Files {
		if strings.HasPrefix(file.Name, folder) && !strings.HasPrefix(file.Name, "want/") {
			before[file.Name] = &fstest.MapFile{Data: file.Data}
		}
	}
	fixes, err := engine.Fix(t.Context(), before, engine.Options{KubeVersion: fixMinor.String()}, true)
	must(t, err)
	after = maps.Clone(before)
	for _, file := range fixes.Files {
		after[file.Path] = &fstest.MapFile{Data: file.New}
	}
	return before, after
}

// startKubelet runs a tree's kubelet with every word of its command line, and the sandbox's own paths.
func startKubelet(t *testing.T, node fstest.MapFS) parity.Run {
	t.Helper()
	files, err := tree.Open(node, tree.Options{})
	must(t, err)
	result, err := pipeline.Run(t.Context(), pipeline.Options{Tree: files, Rules: builtInRules(t), Inspect: true})
	must(t, err)
	kubelet := result.Subjects[0].Component
	trial := parity.Trial{Component: catalog.Kubelet, Release: kubernetes(fixMinor)}
	for _, arg := range kubelet.Launch.Args {
		trial.Args = append(trial.Args, arg.String())
	}
	trial.Args = append(trial.Args, "-v=5", "--config=/etc/kubernetes/kubelet.yaml", "--kubeconfig=/etc/kubernetes/kubeconfig.yaml",
		"--container-runtime-endpoint=unix:///cwd/cri.sock")
	kubeconfig, err := os.ReadFile("testdata/files/kubeconfig.yaml")
	must(t, err)
	sandbox := newCache(t).Sandbox
	authority, err := os.ReadFile(path.Join(sandbox.Fixtures, "tls.crt"))
	must(t, err)
	trial.Files = map[string]string{"kubelet.yaml": kubelet.ConfigFile.Text.String(), "kubeconfig.yaml": string(kubeconfig), "ca.crt": string(authority)}
	run, err := sandbox.Run(t.Context(), trial)
	must(t, err)
	return run
}

func TestOldNodeStartsOnceFixed(t *testing.T) {
	before, after := fixedCase(t, "node-1.23", "")
	if run := startKubelet(t, before); !run.Failed {
		t.Error("the old node starts as it is")
	}
	if run := startKubelet(t, after); run.Failed || run.Stalled {
		t.Errorf("the fixed node does not start: %s", run.Complaint)
	}
}

func TestMovedFlagsGiveTheSameConfiguration(t *testing.T) {
	dump := regexp.MustCompile(`(?s)"KubeletConfiguration" configuration=(.*?)\n[IWE]\d{4}`)
	configuration := func(node fstest.MapFS) string {
		run := startKubelet(t, node)
		match := dump.FindStringSubmatch(strings.Join(run.Log, "\n"))
		if match == nil {
			t.Fatalf("the kubelet logs no configuration: %s", run.Complaint)
		}
		return match[1]
	}
	before, after := fixedCase(t, "move", "yaml/")
	if want, got := configuration(before), configuration(after); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestMigrationAgreesWithKubeadm(t *testing.T) {
	before, after := fixedCase(t, "migrate", "")
	for name := range before {
		if !strings.Contains(string(after[name].Data), "v1beta4") {
			t.Errorf("%s was not migrated", name)
		}
		if want, got := migrated(t, before[name].Data), migrated(t, after[name].Data); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %v\nwant %v", name, got, want)
		}
	}
}

// migrated returns the documents that kubeadm makes of a configuration, with all their defaults.
func migrated(t *testing.T, config []byte) []any {
	t.Helper()
	run, err := newCache(t).Sandbox.Run(t.Context(), parity.Trial{
		Component: catalog.Kubeadm, Release: kubernetes(fixMinor), Files: map[string]string{"old.yaml": string(config)},
		Args: []string{"config", "migrate", "--old-config=/etc/kubernetes/old.yaml"},
	})
	if must(t, err); run.Failed {
		t.Fatalf("kubeadm refuses\n%s\n%s", config, run.Complaint)
	}
	// It draws a token at random if none is given.
	noise := regexp.MustCompile(`^[IW]\d{4} |^  token: `)
	output := strings.Join(slices.DeleteFunc(run.Log, noise.MatchString), "\n")
	// Given v1beta4, the command prints a zero for this timeout, whatever the file says.
	const healthCheck = "controlPlaneComponentHealthCheck: "
	timeout := 4 * time.Minute
	if _, written, found := strings.Cut(string(config), healthCheck); found {
		timeout, err = time.ParseDuration(strings.Fields(written)[0])
		must(t, err)
	}
	output = strings.Replace(output, healthCheck+"0s", healthCheck+timeout.String(), 1)
	var documents []any
	for text := range strings.SplitSeq(output, "\n---\n") {
		var document any
		must(t, yaml.Unmarshal([]byte(text), &document))
		documents = append(documents, byName(document))
	}
	return documents
}

// byName turns extraArgs into maps. kubeadm sorts the ones that it converts, and a fix keeps their order.
func byName(value any) any {
	fields, _ := value.(map[string]any)
	for key, field := range fields {
		items, isList := field.([]any)
		if fields[key] = byName(field); isList && strings.HasSuffix(key, "xtraArgs") {
			args := map[any]any{}
			for _, item := range items {
				args[item.(map[string]any)["name"]] = item.(map[string]any)["value"]
			}
			fields[key] = args
		}
	}
	return value
}
