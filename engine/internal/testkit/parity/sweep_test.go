package parity_test

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/testkit/parity"
	"github.com/kubevet/kubevet/policies"
	"github.com/kubevet/kubevet/rules"
)

// wantedRecall is the least share of decidable refusals that kubevet has to find in a whole sweep.
const wantedRecall = 0.99

var (
	minors     = flag.String("minors", "1.34", "the releases to sweep, with commas between them: 1.N is Kubernetes, and 3.N etcd")
	sample     = flag.Int("sample", 100, "how many trials to pick on each release; 0 is all")
	pairs      = flag.Int("pairs", 0, "how many pairs of mutations to try, in place of the single ones")
	borders    = flag.Bool("borders", false, "run only the trials on which kubevet's verdict is another on a neighbouring minor")
	errorsOnly = flag.Bool("errors", false, "run only the trials for which a rule has an error, other than for a wrong type")
	seed       = flag.Uint64("seed", 0, "the seed of the random choices; without it, the sweep's comes from the commit")
	only       = flag.String("only", "", "a regular expression for the names of the trials to run")
	workers    = flag.Int("workers", 3, "how many trials to run at once")
	together   = flag.Int("together", 8, "how many trials without an error may share a start in a cluster")
	hasty      = flag.Bool("hasty", false, "run those trials by themselves only if their shared start fails")
	etcd       = flag.String("etcd", "3.4", "the release of etcd behind the API server")
	report     = flag.String("report", "", "a folder to list every result in, a file for each release")
)

func TestMain(m *testing.M) {
	parity.ServeCluster()
	m.Run()
}

func TestSweep(t *testing.T) {
	if os.Getenv("KUBEVET_ORACLES") != "1" {
		t.Skip("set KUBEVET_ORACLES=1 to run real binaries")
	}
	between := parity.Borders{Rules: builtInRules(t), Subjects: os.DirFS("testdata")}
	for version := range strings.SplitSeq(*minors, ",") {
		t.Run(version, func(t *testing.T) {
			sweep := parity.Sweep{
				Rules: between.Rules, Real: newCache(t), Excuses: readExcuses(t, "excuses.yaml"),
				Etcd: parseRelease(t, *etcd), Workers: *workers, Together: *together, Hasty: *hasty,
			}
			trials := chooseTrials(t, parseRelease(t, version))
			if *borders {
				var err error
				trials, err = between.Of(t.Context(), trials)
				must(t, err)
			}
			if *errorsOnly {
				trials = withErrors(t, sweep.Rules, trials)
			}
			results, err := sweep.Run(t.Context(), trials)
			must(t, err)
			t.Log("\n" + parity.Summary(results))
			if *report != "" {
				writeReport(t, filepath.Join(*report, version+".txt"), results)
			}
			holdToTargets(t, results)
		})
	}
}

func parseRelease(t *testing.T, version string) catalog.Release {
	t.Helper()
	major, rest, _ := strings.Cut(version, ".")
	minor, err := strconv.Atoi(rest)
	must(t, err)
	if major == "3" {
		return catalog.Release{Product: catalog.EtcdProduct, Minor: minor}
	}
	return kubernetes(catalog.Minor(minor))
}

func kubernetes(minor catalog.Minor) catalog.Release {
	return catalog.Release{Product: catalog.Kubernetes, Minor: int(minor)}
}

// holdToTargets judges a sample by the list of known misses, as one of them would cost it more than 1% of its recall.
func holdToTargets(t *testing.T, results []parity.Result) {
	t.Helper()
	recall := parity.Count(results, func(parity.Trial) bool { return true }).Recall()
	if whole := *only == "" && !*borders && !*errorsOnly && (*sample == 0 || *pairs > 0); whole && recall < wantedRecall {
		t.Errorf("kubevet finds %.1f%% of the refusals; -report lists the others", 100*recall)
	}
	known := readExcuses(t, "misses.yaml")
	for _, r := range results {
		listed := slices.ContainsFunc(known, func(x parity.Excuse) bool { return x.Trials.MatchString(r.Trial.String()) })
		newMiss := (r.Outcome == parity.Missed || r.Outcome == parity.Misnamed) && !listed && *pairs == 0
		if unchanged := r.Trial.Setting == ""; newMiss || r.Outcome == parity.FalseError || unchanged && r.Outcome != parity.Agreed && r.Outcome != parity.Starved {
			t.Error(r)
		}
	}
}

func chooseTrials(t *testing.T, release catalog.Release) []parity.Trial {
	t.Helper()
	trials, err := parity.Trials(os.DirFS("testdata"), release)
	must(t, err)
	if *pairs > 0 {
		trials, err = parity.Pairs(trials, *pairs, sweepRandom(t))
		must(t, err)
	}
	wanted, err := regexp.Compile(*only)
	must(t, err)
	trials = slices.DeleteFunc(trials, func(trial parity.Trial) bool { return !wanted.MatchString(trial.String()) })
	if len(trials) == 0 {
		t.Fatal("there is no such trial")
	}
	if *pairs > 0 || *borders || *errorsOnly || *sample == 0 || *sample >= len(trials) {
		return trials
	}
	var picked []parity.Trial
	for _, i := range slices.Sorted(slices.Values(sweepRandom(t).Perm(len(trials))[:*sample])) {
		picked = append(picked, trials[i])
	}
	return picked
}

// withErrors keeps the trials that could show a false error in a rule. A wrong type is judged by the measured tables.
func withErrors(t *testing.T, set *rules.Set, trials []parity.Trial) []parity.Trial {
	t.Helper()
	return slices.DeleteFunc(trials, func(trial parity.Trial) bool {
		found, err := parity.Check(t.Context(), set, trial)
		must(t, err)
		return !slices.ContainsFunc(found, func(e parity.Error) bool { return e.Rule != "invalid-field-type" && e.Rule != "invalid-flag-value" })
	})
}

// sweepRandom takes its seed from the commit, so that CI tries other trials each time, and the same ones for one commit.
func sweepRandom(t *testing.T) *rand.Rand {
	t.Helper()
	chosen := *seed
	if chosen == 0 {
		commit, err := exec.CommandContext(t.Context(), "git", "rev-parse", "HEAD").Output()
		if err != nil {
			t.Fatalf("no commit to take a seed from, so give -seed: %v", err)
		}
		chosen, err = strconv.ParseUint(string(commit[:8]), 16, 64)
		must(t, err)
	}
	t.Logf("to draw these trials again, give -seed %d", chosen)
	return rand.New(rand.NewPCG(chosen, 0))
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

func readExcuses(t *testing.T, name string) []parity.Excuse {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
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
