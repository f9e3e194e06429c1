package parity_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/testkit/parity"
)

const minor catalog.Minor = 34

func trialsOn(t *testing.T, m catalog.Minor) []parity.Trial {
	t.Helper()
	trials, err := parity.Trials(os.DirFS("testdata"), kubernetes(m))
	must(t, err)
	return trials
}

func named(t *testing.T, trials []parity.Trial, name string) parity.Trial {
	t.Helper()
	i := slices.IndexFunc(trials, func(trial parity.Trial) bool { return trial.String() == minor.String()+" "+name })
	if i < 0 {
		t.Fatalf("no trial is named %q", name)
	}
	return trials[i]
}

func TestTrials(t *testing.T) {
	trials, set := trialsOn(t, minor), builtInRules(t)
	errorsOn := func(t *testing.T, trial parity.Trial) []parity.Error {
		t.Helper()
		found, err := parity.Check(t.Context(), set, trial)
		must(t, err)
		return found
	}

	t.Run("change one thing", func(t *testing.T) {
		const unit, config = "etc/systemd/system/kubelet.service", "etc/kubernetes/kubelet.yaml"
		for _, c := range []struct{ name, file, holds, lacks string }{
			{"kubelet-flags --max-pods negative", unit, `"--max-pods=-2"`, "--container-runtime="},
			{"kubelet-flags --lock-file dropped", unit, "--exit-on-lock-contention", "--lock-file"},
			{"kubelet-gates NodeLogQuery flipped", unit, "NodeLogQuery=true", "--max-pods"},
			{"kubelet-config KubeletConfiguration.maxPods wrong type", config, `maxPods: "1"`, "podsPerCore"},
			{"kubelet-config KubeletConfiguration.clusterDNS[0] bad value", config, "- Bogus!", "10.96.0.10"},
			{"kubelet-config KubeletConfiguration.evictionSoftGracePeriod dropped", config, "evictionSoft:", "evictionSoftGracePeriod"},
			{"kubelet-probes {runOnce: true} probe", "etc/kubernetes/kubelet-plain.yaml", "runOnce: true", "maxPods"},
			{"kubelet-probes {kubeAPIQPS: 0} --kube-api-burst=0 probe", unit, "--kube-api-burst=0", "kubeAPIQPS"},
		} {
			if text := named(t, trials, c.name).Tree()[c.file]; !strings.Contains(text, c.holds) || strings.Contains(text, c.lacks) {
				t.Errorf("%s should hold %q and lack %q:\n%s", c.name, c.holds, c.lacks, text)
			}
		}
	})

	t.Run("reach every flag", func(t *testing.T) {
		mutated := map[string]bool{}
		for _, trial := range trials {
			mutated[string(trial.Component)+" "+trial.Setting] = true
		}
		for _, c := range []catalog.Component{catalog.Kubelet, catalog.KubeProxy, catalog.APIServer, catalog.ControllerManager, catalog.Scheduler} {
			for name := range catalog.Flags(c, minor) {
				if flag := string(c) + " --" + name; !mutated[flag] {
					t.Errorf("%s has no trial", flag)
				}
			}
		}
	})

	t.Run("start from sound configurations", func(t *testing.T) {
		for _, trial := range trials {
			if trial.Setting == "" {
				if found := errorsOn(t, trial); len(found) > 0 {
					t.Errorf("%s: %v", trial, found)
				}
			}
		}
	})

	t.Run("are checked", func(t *testing.T) {
		found := errorsOn(t, named(t, trials, "kubelet-flags --max-pods negative"))
		if len(found) != 1 || found[0].Rule != "kubelet-value-out-of-range" || found[0].Path != "etc/systemd/system/kubelet.service" {
			t.Errorf("got %v", found)
		}
	})
}

func TestPairsFollowTheSeed(t *testing.T) {
	trials := trialsOn(t, minor)
	draw := func(seed uint64) (names []string) {
		drawn, err := parity.Pairs(trials, 6, rand.New(rand.NewPCG(seed, 0)))
		must(t, err)
		for _, pair := range drawn {
			names = append(names, pair.String())
			first, second, _ := strings.Cut(pair.Setting, " + ")
			for _, half := range []string{first, second} {
				if maps.Equal(named(t, trials, pair.Subject+" "+half).Tree(), pair.Tree()) {
					t.Errorf("%s changes no more than %s", pair, half)
				}
			}
		}
		return names
	}
	if once := draw(1); len(once) != 6 || !slices.Equal(once, draw(1)) || slices.Equal(once, draw(2)) {
		t.Errorf("got %q", once)
	}
}

func TestExcusesNameARuleAndAReason(t *testing.T) {
	set := builtInRules(t)
	for _, excuse := range readExcuses(t, "excuses.yaml") {
		if set.Get(excuse.Rule) == nil || excuse.Trials == nil || excuse.Reason == "" {
			t.Errorf("incomplete or stale: %+v", excuse)
		}
	}
}

func TestBorders(t *testing.T) {
	subjects := fstest.MapFS{
		"subjects.yaml":         {Data: []byte("- {name: scheduler, component: kube-scheduler, mutate: flags, args: [--kubeconfig=/k --leader-elect-resource-lock=configmapsleases]}")},
		"files/kubeconfig.yaml": {},
	}
	borders := parity.Borders{Rules: builtInRules(t), Subjects: subjects}
	// That lock went in 1.28.
	for m, isBorder := range map[catalog.Minor]bool{26: false, 27: true, 28: true, 29: false} {
		trials, err := parity.Trials(subjects, kubernetes(m))
		must(t, err)
		kept, err := borders.Of(t.Context(), trials[:1])
		must(t, err)
		if got := len(kept) == 1; got != isBorder {
			t.Errorf("%s: the unchanged configuration is at a border: %t, want %t", m, got, isBorder)
		}
	}
}
