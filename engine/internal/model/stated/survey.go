package stated

import (
	"bytes"
	"iter"
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
)

// survey is the statements of a tree, filed under each folder that they spread to.
type survey struct {
	tree     Tree
	flow     *flow
	readings map[string]*reading
	// holds has the most that lies at or below each path.
	holds map[string]holding
	// installsKubernetes says that some file describes or installs a cluster of upstream Kubernetes.
	installsKubernetes bool
	// own has the statements of each file.
	own     map[string][]statement
	shelves map[shelf][]arrival
	// answers spares a file with many components a search for each.
	answers memo.Map[question, model.Evidence]
}

type question struct {
	path string
	of   model.Distribution
}

// shelf is the statements in a folder that are for one cluster, for none by name, or for [anyCluster].
type shelf struct{ folder, cluster string }

// anyCluster stands for all the clusters that have a name.
const anyCluster = "/"

// arrival is a statement in a folder, with the entry of that folder which it comes from.
type arrival struct {
	*statement
	from string
}

func newSurvey(tree Tree) *survey {
	readings := readAll(tree)
	flow := newFlow(readings)
	s := fileStatements(tree, readings, flow.statementsOf)
	s.flow = flow
	return s
}

// fileStatements spreads what some files state over the folders that it reaches.
func fileStatements(tree Tree, readings []*reading, statementsOf func(*reading) []statement) *survey {
	s := &survey{tree: tree, readings: map[string]*reading{}, holds: map[string]holding{}, own: map[string][]statement{}, shelves: map[shelf][]arrival{}}
	for _, r := range readings {
		s.readings[r.path] = r
		s.installsKubernetes = s.installsKubernetes || r.holds == holdsCluster || slices.ContainsFunc(r.uses, func(u use) bool { return u.site == ofCluster })
		for _, entry := range upwards(r.path) {
			s.holds[entry] = max(s.holds[entry], r.holds)
		}
	}
	// A shelf keeps a claim from two entries of each sort, which is enough to have one from another entry than the asker's.
	type sort struct {
		shelf
		claim
		holding
	}
	sources := map[sort][]string{}
	for _, r := range readings {
		s.own[r.path] = statementsOf(r)
		for i := range s.own[r.path] {
			for place, entry := range spread(r.path, s.own[r.path][i].of) {
				a := arrival{&s.own[r.path][i], entry}
				if key := (sort{place, a.claim, s.holds[entry]}); len(sources[key]) < 2 && !slices.Contains(sources[key], entry) {
					sources[key], s.shelves[place] = append(sources[key], entry), append(s.shelves[place], a)
				}
			}
		}
	}
	return s
}

// readAll reads the files that have a number, and if there are any, those that may use one.
func readAll(tree Tree) []*reading {
	paths := slices.DeleteFunc(slices.Clone(tree.Paths()), func(name string) bool { return !mayState(name) })
	numbered := parallel.Map(paths, func(name string) *reading {
		return readIf(tree, name, func(text []byte) bool { return hasNumber(string(text)) || mayStateOpenShift(string(text)) }, read)
	})
	if !slices.ContainsFunc(numbered, func(r *reading) bool { return r != nil && len(r.uses)+len(r.definitions) > 0 }) {
		return nil
	}
	known := map[string]*reading{}
	for i, r := range numbered {
		if r != nil {
			known[paths[i]] = r
		}
	}
	return slices.DeleteFunc(parallel.Map(paths, func(name string) *reading {
		if known[name] != nil {
			return known[name]
		}
		return readIf(tree, name, func(text []byte) bool {
			return signs.ContainsAny(string(bytes.ToLower(text)), subjects)
		}, read)
	}), func(r *reading) bool { return r == nil })
}

func readIf(tree Tree, name string, test func(text []byte) bool, read func(*source.File) *reading) *reading {
	if found, _ := tree.Sniff(name, func(_ string, text []byte) bool { return bytes.IndexByte(text, 0) < 0 && test(text) }); !found {
		return nil
	}
	// A file that cannot be read is reported by the check, and one behind a link is found at its own path.
	if file, err := tree.Read(name); err == nil && file.Path == name {
		return read(file)
	}
	return nil
}

// upwards yields each folder above a path, the nearest first, with its entry that leads to the path.
func upwards(entry string) iter.Seq2[string, string] {
	return func(yield func(folder, entry string) bool) {
		for entry != "." && entry != "/" && yield(path.Dir(entry), entry) {
			entry = path.Dir(entry)
		}
	}
}

// spread yields the shelves that a file's statements get to, each with the entry that they come from.
func spread(file string, of model.Distribution) iter.Seq2[shelf, string] {
	return func(yield func(shelf, string) bool) {
		cluster := ""
		for folder, entry := range upwards(file) {
			isSampleCluster := holdsClusters(folder) && isSample(path.Base(entry))
			if keepsToItself(path.Base(entry), entry != file, of) && !isSampleCluster {
				return
			}
			if clusters := clustersOf(folder, path.Base(entry)); len(clusters) > 0 {
				cluster = clusters[0]
			}
			if !yield(shelf{folder, cluster}, entry) || cluster != "" && !yield(shelf{folder, anyCluster}, entry) {
				return
			}
		}
	}
}
