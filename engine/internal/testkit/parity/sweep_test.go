package parity_test

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/testkit/parity"
	"github.com/kubevet/kubevet/policies"
	"github.com/kubevet/kubevet/rules"
)

// wantedRecall is the least share of decidable refusals that kubevet has to find.
const wantedRecall = 0.95

var (
	minors  = flag.String("minors", "1.34", "the minors to sweep, with commas between them")
	sample  = flag.Int("sample", 100, "how many trials to pick on each minor; 0 is all")
	seed    = flag.Uint64("seed", 1, "the seed of the sample")
	only    = flag.String("only", "", "a regular expression for the names of the trials to run")
	workers = flag.Int("workers", 4, "how many trials to run at once")
	report  = flag.String("report", "", "a folder to list every result in, a file for each minor")
)

func TestSweep(t *testing.T) {
	if os.Getenv("KUBEVET_ORACLES") != "1" {
		t.Skip("set KUBEVET_ORACLES=1 to run real binaries")
	}
	for version := range strings.SplitSeq(*minors, ",") {
		t.Run(version, func(t *testing.T) {
			number, err := strconv.Atoi(strings.TrimPrefix(version, "1."))
			must(t, err)
			minor := catalog.Minor(number)
			results := sweep(t, newCache(t), chooseTrials(t, minor))
			t.Log("\n" + parity.Summary(results))
			if *report != "" {
				writeReport(t, filepath.Join(*report, version+".txt"), results)
			}
			holdToTargets(t, results)
		})
	}
}

func holdToTargets(t *testing.T, results []parity.Result) {
	t.Helper()
	recall := parity.Count(results, func(parity.Trial) bool { return true }).Recall()
	if recall < wantedRecall {
		t.Errorf("kubevet finds %.1f%% of the refusals; -report lists the others", 100*recall)
	}
	for _, r := range results {
		if unchanged := r.Trial.Setting == ""; r.Outcome == parity.FalseError || unchanged && r.Outcome != parity.Agreed {
			t.Error(r)
		}
	}
}

func chooseTrials(t *testing.T, minor catalog.Minor) []parity.Trial {
	t.Helper()
	trials, err := parity.Trials(os.DirFS("testdata"), minor)
	must(t, err)
	wanted, err := regexp.Compile(*only)
	must(t, err)
	trials = slices.DeleteFunc(trials, func(trial parity.Trial) bool { return !wanted.MatchString(trial.String()) })
	if *sample == 0 || *sample >= len(trials) {
		return trials
	}
	var picked []parity.Trial
	for _, i := range slices.Sorted(slices.Values(rand.New(rand.NewPCG(*seed, 0)).Perm(len(trials))[:*sample])) {
		picked = append(picked, trials[i])
	}
	return picked
}

func sweep(t *testing.T, cache parity.Cache, trials []parity.Trial) []parity.Result {
	t.Helper()
	judge := parity.Judge{Rules: builtInRules(t), Real: cache, Excuses: readExcuses(t)}
	results := make([]parity.Result, len(trials))
	group, ctx := errgroup.WithContext(t.Context())
	group.SetLimit(*workers)
	for i, trial := range trials {
		group.Go(func() (err error) {
			results[i], err = judge.Try(ctx, trial)
			return err
		})
	}
	must(t, group.Wait())
	return results
}

func newCache(t *testing.T) parity.Cache {
	t.Helper()
	caches, err := os.UserCacheDir()
	must(t, err)
	binaries := cmp.Or(os.Getenv("KUBE_BINARIES"), filepath.Join(caches, "kubernetes-binaries"))
	fixtures := t.TempDir()
	must(t, parity.WriteKeys(fixtures))
	machine, err := os.ReadFile("testdata/machine.txtar")
	must(t, err)
	must(t, parity.WriteMachine(fixtures, machine))
	runtime, err := parity.ServeRuntime(fixtures)
	must(t, err)
	t.Cleanup(func() { must(t, runtime.Close()) })
	return parity.Cache{
		Dir:     filepath.Join(caches, "kubevet-parity"),
		Sandbox: parity.Sandbox{Binaries: binaries, Fixtures: fixtures},
	}
}

func writeReport(t *testing.T, path string, results []parity.Result) {
	t.Helper()
	var text strings.Builder
	for _, r := range results {
		text.WriteString(r.String())
	}
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text.String()), 0o644))
}

func readExcuses(t *testing.T) []parity.Excuse {
	t.Helper()
	text, err := os.ReadFile("testdata/excuses.yaml")
	must(t, err)
	var excuses []parity.Excuse
	must(t, yaml.UnmarshalStrict(text, &excuses))
	return excuses
}

func builtInRules(t *testing.T) *rules.Set {
	t.Helper()
	set, err := rules.Load(policies.FS)
	must(t, err)
	return set
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
