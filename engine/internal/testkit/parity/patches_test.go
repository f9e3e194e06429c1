package parity_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
	"github.com/kubevet/kubevet/engine/internal/testkit/parity"
	"github.com/kubevet/kubevet/rules"
)

var patchTrials = flag.Int("patch-trials", 40, "how many folders of kubeadm's patches to try on each minor")

// In these patches NAME stands for the component, and INDEX for a small number.
var (
	podMerges = []string{
		`{spec: {containers: [{name: NAME, args: [--v=INDEX]}]}}`,
		`{spec: {containers: [{name: NAME, args: null}]}}`,
		`{spec: {containers: [{name: NAME, command: [--v=2]}]}}`,
		`{spec: {containers: [{name: NAME, env: [{name: GOGC, value: "INDEX"}]}]}}`,
		`{spec: {containers: [{name: NAME, env: [{name: GOMAXPROCS, value: "2"}]}]}}`,
		`{spec: {containers: [{name: NAME, resources: {limits: {memory: 1Gi}}}]}}`,
		`{spec: {containers: [{name: NAME, resources: {limits: {memory: 1GB}}}]}}`,
		`{spec: {containers: [{name: other, resources: {}}]}}`,
		`{spec: {containers: [{name: sidecar, image: busybox}]}}`,
		`{spec: {containers: [{resources: {}}]}}`,
		`{spec: {containers: [{name: NAME, volumeMounts: [{name: logs, mountPath: /logs}]}], volumes: [{name: logs, hostPath: {path: /var/log}}]}}`,
		`{spec: {containers: [{name: NAME, volumeMounts: [{name: absent, mountPath: /absent}]}]}}`,
		`{spec: {volumes: [{name: more, emptyDir: {}}]}}`,
		`{spec: {volumes: [{$patch: replace}, {name: more, emptyDir: {}}]}}`,
		`{spec: {volumes: [{name: kubeconfig, $patch: delete}]}}`,
		`{spec: {hostNetwork: "true"}}`,
		`{spec: {$patch: merge}}`,
		`{metadata: {annotations: {a: "1"}}}`,
		`{metadata: {labels: {a: 1}}}`,
		`# a comment`,
	}
	podOperations = []string{
		`{op: add, path: /spec/containers/0/command/-, value: --v=INDEX}`,
		`{op: add, path: /spec/containers/0/command/1, value: --v=3}`,
		`{op: add, path: /spec/containers/0/command/-1, value: --v=4}`,
		`{op: replace, path: /spec/containers/0/command/INDEX, value: --v=5}`,
		`{op: remove, path: /spec/containers/0/command/INDEX}`,
		`{op: test, path: /spec/containers/0/name, value: NAME}`,
		`{op: test, path: /spec/containers/0/name, value: other}`,
		`{op: add, path: /spec/containers/0/args/-, value: --v=6}`,
		`{op: add, path: /spec/containers/0/args, value: [--v=7]}`,
		`{op: replace, path: /spec/containers/0/args, value: [--v=8]}`,
		`{op: remove, path: /spec/containers/0/args}`,
		`{op: add, path: /spec/containers/1/command/-, value: --v=9}`,
		`{op: add, path: /spec/containers/0/resources/limits/cpu, value: "1"}`,
		`{op: add, path: /spec/containers/0/resources/requests/memory, value: 1Gi}`,
		`{op: replace, path: /spec/containers/0/livenessProbe/httpGet/host, value: 127.0.0.2}`,
		`{op: remove, path: /spec/containers/0/readinessProbe}`,
		`{op: add, path: /spec/containers/0/ports/-, value: {containerPort: 1}}`,
		`{op: add, path: /metadata/annotations/a~1b, value: c}`,
		`{op: add, path: /spec/volumes/-, value: {name: more, emptyDir: {}}}`,
		`{op: copy, from: /spec/containers/0/command/1, path: /spec/containers/0/command/-}`,
		`{op: append, path: /spec/containers/0/command, value: a}`,
	}
	kubeletMerges = []string{
		`{maxPods: INDEX}`, `{maxPods: null}`, `{imageGCLowThresholdPercent: 60}`, `{imageGCLowThresholdPercent: 90}`, `{imageGCHighThresholdPercent: null}`,
		`{kubeReserved: {memory: 1Gi}}`, `{kubeReserved: {cpu: null}}`, `{kubeReserved: {$patch: replace, pid: "5"}}`, `{clusterDNS: [10.96.0.11]}`,
		`{authentication: {anonymous: {enabled: true}}}`, `{cgroupDriver: cgroupfs}`, `{maxPods: many}`, `{rotateCertificates: false}`,
	}
	kubeletOperations = []string{
		`{op: add, path: /maxPods, value: INDEX}`, `{op: replace, path: /podPidsLimit, value: 100}`, `{op: remove, path: /maxPods}`, `{op: remove, path: /podPidsLimit}`,
		`{op: add, path: /kubeReserved/memory, value: 2Gi}`, `{op: add, path: /systemReserved/memory, value: 2Gi}`, `{op: add, path: /clusterDNS/-, value: 10.96.0.12}`,
		`{op: replace, path: /authentication/webhook/enabled, value: true}`, `{op: move, from: /kubeReserved, path: /systemReserved}`, `{op: remove, path: /cgroupDriver}`,
	}
	comparedKubeletFields = []string{
		"maxPods", "podPidsLimit", "imageGCLowThresholdPercent", "imageGCHighThresholdPercent", "kubeReserved", "systemReserved", "clusterDNS", "cgroupDriver", "rotateCertificates",
	}
)

// patchTrial is a folder of patches for one component, with the configuration that names it.
type patchTrial struct {
	component catalog.Component
	files     map[string]string
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func newPatchTrial(random *rand.Rand, minor catalog.Minor) patchTrial {
	trial := patchTrial{component: catalog.Component(pick(random, "kube-scheduler", "kube-controller-manager", "kube-apiserver", "kubelet")), files: map[string]string{}}
	target, merges, operations := string(trial.component), podMerges, podOperations
	if trial.component == catalog.Kubelet {
		target, merges, operations = "kubeletconfiguration", kubeletMerges, kubeletOperations
	}
	for range 1 + random.IntN(2) {
		patchType := pick(random, "", "+strategic", "+strategic", "+merge", "+json", "+json", "+json")
		var documents []string
		for range 1 + random.IntN(2) {
			document := pick(random, merges...)
			if (patchType == "+json") != (random.IntN(20) == 0) {
				document = "[" + pick(random, operations...) + "]"
			}
			documents = append(documents, strings.NewReplacer("NAME", target, "INDEX", strconv.Itoa(1+random.IntN(8))).Replace(document)+"\n")
		}
		name := target + pick(random, "", "0", "10", "2", "-a") + patchType + ".yaml"
		if random.IntN(8) == 0 {
			name = pick(random, target+patchType+".yml", "0-"+name, "sub/"+name, target+"+patch.yaml", target+".a"+patchType+".json")
		}
		trial.files["patches/"+name] = strings.Join(documents, "---\n")
	}
	version, extra := "v1beta4", `[{name: profiling, value: "false"}]`
	if minor < 31 {
		version, extra = "v1beta3", `{profiling: "false"}`
	}
	head := "apiVersion: kubeadm.k8s.io/" + version + "\nkind: "
	config := head + "InitConfiguration\nlocalAPIEndpoint: {advertiseAddress: 192.0.2.10}\npatches: {directory: /etc/kubernetes/patches}\n" +
		"nodeRegistration: {name: node1, criSocket: 'unix:///run/containerd/containerd.sock'}\n---\n" +
		head + "ClusterConfiguration\nkubernetesVersion: v" + minor.String() + ".0\n" + pick(random, "", "networking: {podSubnet: 10.244.0.0/16}\n")
	if random.IntN(2) == 0 {
		config += "apiServer: {extraArgs: " + extra + "}\nscheduler: {extraArgs: " + extra + "}\n"
	}
	trial.files["kubeadm.yaml"] = config + "---\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nmaxPods: 50\nkubeReserved: {cpu: 1m}\n" +
		"imageGCHighThresholdPercent: 70\nimageGCLowThresholdPercent: " + pick(random, "50", "50", "75") + "\n"
	return trial
}

// command prints what kubeadm makes of the trial as a file of a txtar archive, which is empty if it stops.
func (p patchTrial) command(number int) string {
	phase, output := "control-plane "+strings.TrimPrefix(string(p.component), "kube-"), "/etc/kubernetes/manifests/*"
	if p.component == catalog.Kubelet {
		phase, output = "kubelet-start", "/var/lib/kubelet/config.yaml"
	}
	return fmt.Sprintf("rm -rf /etc/kubernetes; cp -r %d /etc/kubernetes; echo -- %d --\n"+
		"if /kubernetes/bin/kubeadm init phase %s --config /etc/kubernetes/kubeadm.yaml >/dev/null 2>&1; then cat %s; fi\n", number, number, phase, output)
}

func (p patchTrial) archive() string {
	var archive strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		fmt.Fprintf(&archive, "-- etc/kubernetes/%s --\n%s", name, p.files[name])
	}
	return archive.String()
}

// TestPatchesApplyAsInKubeadm compares what kubevet makes of a folder of patches with what it makes of the file that kubeadm writes from it.
func TestPatchesApplyAsInKubeadm(t *testing.T) {
	if os.Getenv("KUBEVET_ORACLES") != "1" {
		t.Skip("set KUBEVET_ORACLES=1 to run real binaries")
	}
	binaries, set := newCache(t).Sandbox.Binaries, builtInRules(t)
	for _, minor := range []catalog.Minor{24, 31, 34} {
		sandbox, random := parity.Sandbox{Binaries: binaries, Fixtures: t.TempDir()}, rand.New(rand.NewPCG(cmp.Or(*seed, 1), uint64(minor)))
		var trials []patchTrial
		var script strings.Builder
		for i := range *patchTrials {
			trials = append(trials, newPatchTrial(random, minor))
			for name, text := range trials[i].files {
				name = filepath.Join(sandbox.Fixtures, strconv.Itoa(i), name)
				must(t, os.MkdirAll(filepath.Dir(name), 0o755))
				must(t, os.WriteFile(name, []byte(text), 0o644))
			}
			script.WriteString(trials[i].command(i))
		}
		output, err := sandbox.Script(t.Context(), minor, script.String())
		must(t, err)
		results, sound := txtar.Parse([]byte(output)).Files, 0
		for i, trial := range trials {
			if comparePatched(t, set, minor, trial, string(results[i].Data)) {
				sound++
			}
		}
		if t.Logf("on %s %d of %d folders leave a component that starts", minor, sound, len(trials)); sound == 0 {
			t.Error("nothing was compared")
		}
	}
}

// judged returns a component of an archive, which is nil if there is none, and the errors about it or kubeadm.
func judged(t *testing.T, set *rules.Set, minor catalog.Minor, name catalog.Component, archive string) (c *effective.Component, errors []string) {
	t.Helper()
	options := checktest.Options(t, minor.String(), archive)
	options.Rules, options.Inspect = set, true
	result := checktest.Run(t, options)
	if at := slices.IndexFunc(result.Subjects, func(s pipeline.Subject) bool { return s.Component.Name == name }); at >= 0 {
		c = result.Subjects[at].Component
	}
	for _, f := range result.Findings {
		if f.Level() == rules.Error && (f.Component == name || f.Component == catalog.Kubeadm || f.Component == "") {
			errors = append(errors, f.Message)
		}
	}
	return c, errors
}

// comparePatched reports whether the component starts.
func comparePatched(t *testing.T, set *rules.Set, minor catalog.Minor, trial patchTrial, written string) bool {
	t.Helper()
	got, errors := judged(t, set, minor, trial.component, trial.archive())
	var want *effective.Component
	faults := []string{"kubeadm stops"}
	if trial.component == catalog.Kubelet && written != "" {
		unit := "[Service]\nExecStart=/usr/bin/kubelet --config=/var/lib/kubelet/config.yaml --kubeconfig=/k --container-runtime-endpoint=unix:///c\n"
		want, faults = judged(t, set, minor, trial.component, "-- etc/systemd/system/kubelet.service --\n"+unit+"-- var/lib/kubelet/config.yaml --\n"+written)
	} else if written != "" {
		want, faults = judged(t, set, minor, trial.component, "-- etc/kubernetes/manifests/"+string(trial.component)+".yaml --\n"+written)
	}
	starts := want != nil && len(faults) == 0
	if starts != (len(errors) == 0) && (starts || got.Launch.Why != "kubeadm patches its manifest") {
		t.Errorf("on %s the patched file has the faults %q, and kubevet finds %q:\n%s", minor, faults, errors, trial.archive())
	}
	if !starts || len(errors) > 0 || trial.component != catalog.Kubelet && !got.Closed() {
		return starts
	}
	if ours, theirs := compared(t, got), compared(t, want); ours != theirs {
		t.Errorf("on %s kubeadm gives\n%s\nand kubevet\n%s\n%s", minor, theirs, ours, trial.archive())
	}
	return true
}

// compared returns the kubelet's fields that the trials touch, or a pod's flags, variables and certain mounts.
func compared(t *testing.T, c *effective.Component) string {
	t.Helper()
	values := map[string]any{"flags": c.Input()["flags"], "env": c.Input()["env"]}
	if config, _ := c.Input()["config"].(map[string]any); c.Name == catalog.Kubelet {
		clear(values)
		for _, field := range comparedKubeletFields {
			values[field] = config[field]
		}
	} else {
		for _, mount := range c.Launch.Container.Mounts {
			if point := mount.Path.String(); !strings.Contains(point, "ca-certificates") && !strings.HasPrefix(point, "/etc/pki") && !strings.HasPrefix(point, "/usr/") {
				values[point] = mount.Host
			}
		}
	}
	text, err := json.Marshal(values)
	must(t, err)
	return strings.ReplaceAll(string(text), "{}", "null")
}
