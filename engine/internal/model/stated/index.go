package stated

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Tree is the files to search.
type Tree interface {
	// Paths lists every file, in order.
	Paths() []string
	// Sniff reports whether a file's text satisfies the test.
	Sniff(path string, relevant func(path string, text []byte) bool) (bool, error)
	// Read returns a file, and the same one each time.
	Read(path string) (*source.File, error)
}

// Index knows which statements reach each path. It searches the tree once, when it is first asked, and is safe for concurrent use.
// A nil Index knows of none.
type Index struct{ survey, etcdSurvey func() *survey }

// NewIndex reads nothing yet.
func NewIndex(tree Tree) *Index {
	return &Index{sync.OnceValue(func() *survey { return newSurvey(tree) }), sync.OnceValue(func() *survey { return newEtcdSurvey(tree) })}
}

// reached is a statement that gets to a path, with the number of folders that it has to go up for that.
type reached struct {
	*statement
	distance int
}

// Nearest returns what the tree states nearest to a file or folder, for a cluster of some distribution.
func (x *Index) Nearest(name string, of model.Distribution) model.Evidence {
	if x == nil {
		return model.Evidence{}
	}
	s := x.survey()
	if len(s.readings) == 0 {
		return model.Evidence{}
	}
	return s.answers.Get(question{name, of}, func() model.Evidence { return s.nearest(path.Clean(name), of) })
}

func (s *survey) nearest(name string, of model.Distribution) model.Evidence {
	found := s.inForceAt(name, of)
	if of == model.EKS {
		found = s.forEKS(name, found)
	} else if of == model.Upstream && len(found) == 0 && s.setsUpEKS(name) {
		return s.nearest(name, model.EKS)
	}
	if named := catalog.MinorIn(naming.VersionIn(source.Plain(name)).String()); named != 0 {
		// kubeadm-1.28.yaml is one of several, and waits for a cluster of its own minor.
		found = slices.DeleteFunc(found, func(r reached) bool { return r.distance > 0 && r.minor != named })
	}
	if own := s.readings[name]; own != nil && len(own.uses) > 0 {
		// The variable that the file itself uses goes before any other, however near.
		feeds := s.flow.feeds(own)
		found = prefer(found, func(r reached) bool { return r.distance == 0 && r.weight == byUse || feeds(r.variable) })
	}
	return choose(found)
}

// choose returns the surest and nearest of the statements that reach a path.
func choose(found []reached) model.Evidence {
	found = prefer(found, func(r reached) bool { return r.weight >= byName })
	found = prefer(found, func(r reached) bool { return r.weight >= bySample })
	if len(found) == 0 {
		return model.Evidence{}
	}
	nearest := nearestOf(found)
	if nearest[0].distance > 0 && !slices.ContainsFunc(nearest, isSettled) {
		// Another file's default may never be taken, so it does not hide a value that lies further off.
		nearest = append(nearest, nearestOf(slices.DeleteFunc(found, func(r reached) bool { return !isSettled(r) }))...)
	}
	return evidenceOf(nearest)
}

func (s *survey) inForceAt(name string, of model.Distribution) []reached {
	return inForce(slices.DeleteFunc(s.reaching(name, of), func(r reached) bool { return r.of != of }))
}

func isSettled(r reached) bool { return r.binding != yielding }

// nearestOf returns the first of some statements, and those that are as near and as sure.
func nearestOf(found []reached) []reached {
	nearest := slices.DeleteFunc(slices.Clone(found), func(r reached) bool { return r.distance != found[0].distance })
	return prefer(nearest, func(r reached) bool { return r.weight == byUse })
}

// reaching lists the statements that get to a path, the nearest first.
func (s *survey) reaching(name string, of model.Distribution) (found []reached) {
	for i := range s.own[name] {
		found = append(found, reached{&s.own[name][i], 0})
	}
	for _, a := range slices.Concat(s.shelves[shelf{name, ""}], s.shelves[shelf{name, anyCluster}]) {
		found = append(found, reached{a.statement, 0})
	}
	var clusters []string
	_, isFile := slices.BinarySearch(s.tree.Paths(), name)
	distance := 0
	for folder, entry := range upwards(name) {
		distance++
		base := path.Base(entry)
		// A test or an example may be for any version, whatever the tree's own cluster is on.
		if keepsToItself(base, entry != name || !isFile, of) && !holdsClusters(folder) && !slices.ContainsFunc(nameWords(base), isManaged) {
			break
		}
		clusters = append(clustersOf(folder, base), clusters...)
		isPart := entry == name && isFile || namesPart(base) || holdsParts(folder)
		wanted := clusters
		switch {
		case holdsClusters(folder) && len(clusters) > 0:
			// prod-eu is not prod, if they lie side by side.
			wanted = clusters[:1]
		case len(clusters) == 0 && (isPart || of == model.EKS):
			// What is for no cluster by name may serve them all.
			wanted = []string{anyCluster}
		}
		for _, cluster := range append([]string{""}, wanted...) {
			for _, a := range s.shelves[shelf{folder, cluster}] {
				if isNamed := cluster != "" && cluster != anyCluster; a.from != entry && (isNamed || s.passes(a, entry, name, isPart)) {
					found = append(found, reached{a.statement, distance})
				}
			}
		}
	}
	return found
}

// passes reports whether a statement gets from its entry of a folder to another, which leads to a path.
// What has a version and components of its own is a cluster, and only its own parts lie beside it.
func (s *survey) passes(a arrival, entry, name string, isPart bool) bool {
	other := s.holds[a.from]
	if a.of == model.EKS {
		return passesInEKS(a, other, entry, isPart)
	}
	belongs := isPart || isMachine(name[len(entry):]) && namesPart(path.Base(a.from))
	return other == holdsNothing || belongs && min(other, s.holds[entry]) < holdsCluster
}

// isMachine reports whether a path starts as those on a machine do.
func isMachine(rest string) bool {
	return slices.ContainsFunc([]string{"/etc/", "/var/lib/", "/usr/", "/lib/systemd/"}, func(start string) bool { return strings.HasPrefix(rest, start) })
}

// inForce drops the defaults that another value overrides, and then the values that are no number.
func inForce(found []reached) []reached {
	overridden := map[string]bool{}
	for _, r := range found {
		overridden[r.variable] = overridden[r.variable] || r.binding == overriding
	}
	return slices.DeleteFunc(found, func(r reached) bool { return r.minor == 0 || r.binding == yielding && overridden[r.variable] })
}

// prefer keeps the statements that pass a test, if there are any.
func prefer(found []reached, test func(reached) bool) []reached {
	if !slices.ContainsFunc(found, test) {
		return found
	}
	return slices.DeleteFunc(found, func(r reached) bool { return !test(r) })
}

// evidenceOf keeps one statement of each minor, and puts the newest first. One with a patch says more than one without.
func evidenceOf(found []reached) model.Evidence {
	patchless := func(r reached) int { return max(0, 2-strings.Count(r.number().String(), ".")) }
	slices.SortStableFunc(found, func(a, b reached) int {
		return cmp.Or(cmp.Compare(b.minor, a.minor), cmp.Compare(patchless(a), patchless(b)))
	})
	evidence, last := model.Evidence{OfClient: found[0].weight == byClient}, catalog.Minor(0)
	for _, r := range found {
		if r.minor != last {
			evidence.Texts, last = append(evidence.Texts, r.number()), r.minor
		}
	}
	return evidence
}
