package parity_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
	"github.com/kubevet/kubevet/engine/internal/testkit/parity"
)

var (
	dropInMinors = flag.String("drop-in-minors", "1.31,1.34", "the minors to try drop-ins on, with commas between them")
	dropInTrials = flag.Int("drop-in-trials", 40, "how many sets of drop-ins to try on each minor")
)

// dropInValues are the fields that the trials set, with their values. Each may also be null.
var dropInValues = map[string][]string{
	"maxPods":                  {"0", "50", "60", "70", "-1"},
	"nodeLeaseDurationSeconds": {"0", "30", "50"},
	"healthzPort":              {"0", "9000"},
	"readOnlyPort":             {"0", "9001"},
	"imageMinimumGCAge":        {"0s", "5s"},
	"hairpinMode":              {`""`, "none", "hairpin-veth"},
	"resolvConf":               {`""`, "/run/resolv.conf"},
	"clusterDNS":               {"[]", "[10.0.0.1]", "[10.0.0.2, 10.0.0.3]"},
	"cgroupsPerQOS":            {"true", "false"},
	"enforceNodeAllocatable":   {"[]", "[none]", "[pods]"},
	"maxParallelImagePulls":    {"1", "5"},
	"serializeImagePulls":      {"true", "false"},
	"kubeReserved":             {"{}", "{cpu: 1m}", "{memory: 1Mi}", "{cpu: null}"},
	"evictionHard":             {"{}", "{memory.available: 1Mi}", "{nodefs.available: null}"},
	"featureGates":             {"{}", "{MemoryQoS: true}", "{MemoryQoS: null}", "{NodeLogQuery: true}"},
	"authentication":           {"{anonymous: {enabled: true}}", "{anonymous: null}", "{webhook: {enabled: false, cacheTTL: 0s}}"},
}

// nullInMap is an empty string in the main file, which the kubelet refuses only after it has logged its configuration.
var nullInMap = regexp.MustCompile(`\{\S+ null\}`)

var dropInFlags = []string{"--max-pods=9", "--kube-reserved=pid=5", "--feature-gates=MemoryQoS=false", "--serialize-image-pulls=false"}

func dropInTrial(random *rand.Rand, minor catalog.Minor, kubeconfig string) parity.Trial {
	fields := slices.Sorted(maps.Keys(dropInValues))
	// The files share a few fields, so that they override each other.
	first := random.IntN(len(fields))
	fields = []string{fields[first], fields[(first+1)%len(fields)], "maxParallelImagePulls", "serializeImagePulls", "cgroupsPerQOS", "enforceNodeAllocatable"}
	document := func() string {
		lines := map[string]string{}
		for _, field := range fields[:2+random.IntN(len(fields)-1)] {
			if values := append(slices.Clip(dropInValues[field]), "null"); random.IntN(2) == 0 {
				lines[field] = field + ": " + values[random.IntN(len(values))] + "\n"
			}
		}
		return "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n" + strings.Join(slices.Sorted(maps.Values(lines)), "")
	}
	trial := parity.Trial{
		Component: catalog.Kubelet, Release: kubernetes(minor), Env: map[string]string{"KUBELET_CONFIG_DROPIN_DIR_ALPHA": "1"},
		Args:  []string{"-v=5", "--config-dir=/etc/kubernetes/d", "--kubeconfig=/etc/kubernetes/kubeconfig.yaml", "--container-runtime-endpoint=unix:///run/none.sock"},
		Files: map[string]string{"kubeconfig.yaml": kubeconfig},
	}
	for _, name := range []string{"d/10-a/x.conf", "d/10-a.conf", "d/9-b.conf", "d/skipped.yaml"} {
		trial.Files[name] = document()
	}
	if random.IntN(4) > 0 {
		trial.Args, trial.Files["kubelet.yaml"] = append(trial.Args, "--config=/etc/kubernetes/kubelet.yaml"), nullInMap.ReplaceAllString(document(), "{}")
	}
	if i := random.IntN(3 * len(dropInFlags)); i < len(dropInFlags) {
		trial.Args = append(trial.Args, dropInFlags[i])
	}
	return trial
}

// TestDropInsMergeAsOnTheKubelet compares the verdict, and the configuration that the kubelet logs once it has accepted it.
func TestDropInsMergeAsOnTheKubelet(t *testing.T) {
	if os.Getenv("KUBEVET_ORACLES") != "1" {
		t.Skip("set KUBEVET_ORACLES=1 to run real binaries")
	}
	kubeconfig, err := os.ReadFile("testdata/files/kubeconfig.yaml")
	must(t, err)
	sandbox, set := newCache(t).Sandbox, builtInRules(t)
	dump := regexp.MustCompile(`(?s)"KubeletConfiguration" configuration=<(.*?)\n >`)
	for version := range strings.SplitSeq(*dropInMinors, ",") {
		target, err := catalog.ParseRange(version)
		must(t, err)
		minor, random, accepted := target.From, rand.New(rand.NewPCG(cmp.Or(*seed, 1), 2)), 0
		for range *dropInTrials {
			trial := dropInTrial(random, minor, string(kubeconfig))
			run, err := sandbox.Run(t.Context(), trial)
			must(t, err)
			found, err := parity.Check(t.Context(), set, trial)
			must(t, err)
			var archive strings.Builder
			for name, text := range trial.Tree() {
				fmt.Fprintf(&archive, "-- %s --\n%s", name, text)
			}
			match := dump.FindStringSubmatch(strings.Join(run.Log, "\n"))
			if (match == nil) != (len(found) > 0) {
				t.Errorf("on %s the kubelet says %q, and kubevet %v:\n%s", minor, run.Complaint, found, &archive)
			} else if match != nil {
				accepted++
				compareConfigurations(t, minor, archive.String(), match[1])
			}
		}
		t.Logf("on %s the kubelet accepts %d of %d", minor, accepted, *dropInTrials)
	}
}

func compareConfigurations(t *testing.T, minor catalog.Minor, archive, logged string) {
	t.Helper()
	ours, err := json.Marshal(checktest.Component(t, catalog.Kubelet, minor.String(), archive).Input()["config"])
	must(t, err)
	// The log has the names of the kubelet's Go fields, which differ in case and in one name.
	var got, want map[string]any
	must(t, json.Unmarshal([]byte(strings.ToLower(string(ours))), &got))
	must(t, json.Unmarshal([]byte(strings.Replace(strings.ToLower(logged), "resolverconfig", "resolvconf", 1)), &want))
	// A value that is absent is as good as an empty one.
	show := func(value any) string {
		return strings.NewReplacer("<nil>", "", "map[]", "", "[]", "").Replace(fmt.Sprint(value))
	}
	for field := range dropInValues {
		if key := strings.ToLower(field); show(got[key]) != show(want[key]) {
			t.Errorf("on %s %s is %v, and kubevet has %v:\n%s", minor, field, want[key], got[key], archive)
		}
	}
}
