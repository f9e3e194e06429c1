package eval

import (
	"hash/maphash"
	"maps"
	"strconv"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Coverage holds the branches that have been taken or tried. The nodes and clusters of a project share one, so that
// a branch which no host takes is forced once. Its zero value is ready. It is not safe for concurrent use.
type Coverage struct {
	covered map[jobArm]bool
	starts  map[jobArm]int
	// cluster is the one that is being rendered, and before is what the earlier ones covered.
	cluster int
	before  *Coverage
}

// jobID is the same for one job on every node.
type jobID struct {
	at source.Span
	// nth counts the earlier jobs at the same place.
	nth int
}

type jobArm struct {
	job jobID
	arm arm
}

func jobIDs(jobs []Job) []jobID {
	ids, earlier := make([]jobID, len(jobs)), map[source.Span]int{}
	for i, job := range jobs {
		ids[i] = jobID{job.Span, earlier[job.Span]}
		earlier[job.Span]++
	}
	return ids
}

// keyOf returns an arm as a job takes it. One in the definition of a variable is the same for all jobs.
func (e *Exploration) keyOf(job int, a arm) jobArm {
	if e.base.inVariables[a.at] {
		return jobArm{arm: a}
	}
	return jobArm{e.ids[job], a}
}

// Start begins the rendering of a project's nth cluster for a target. What the clusters before it have covered stays
// covered. What it has covered for another target does not.
func (c *Coverage) Start(nth int) {
	if c.before == nil || nth != c.cluster {
		c.cluster, c.before = nth, &Coverage{covered: c.covered, starts: c.starts}
	}
	c.covered, c.starts = maps.Clone(c.before.covered), maps.Clone(c.before.starts)
}

func (c *Coverage) ready() *Coverage {
	if c.covered == nil {
		c.covered, c.starts = map[jobArm]bool{}, map[jobArm]int{}
	}
	return c
}

// isOpen reports whether an arm is still worth a try.
func (c *Coverage) isOpen(a jobArm) bool { return !c.covered[a] && c.starts[a] < maxStarts }

var shapeSeed = maphash.MakeSeed()

// Node returns the exploration as that of some hosts. The branches that they take count as covered from here on.
func (e *Exploration) Node(name string, hosts []string, coverage *Coverage) template.Node {
	// A sum is the same in any order.
	var shape uint64
	for job, id := range e.ids {
		shape += maphash.Comparable(shapeSeed, id)
		for taken := range e.baseline[job].taken {
			coverage.ready().covered[e.keyOf(job, taken)] = true
			shape += maphash.Comparable(shapeSeed, jobArm{id, taken})
		}
		for _, p := range e.baseline[job].missed {
			if p.undecided {
				shape += maphash.Comparable(shapeSeed, p.arm)
			}
		}
	}
	return template.Node{
		Name: name, Hosts: hosts, Rendering: e.result, Shape: strconv.FormatUint(shape, 36),
		Explore: func(testsGuesses bool, found func(template.Variant)) template.Rendering {
			e.found = found
			return e.explore(coverage, testsGuesses)
		},
	}
}

// Steps returns what the baseline has cost.
func (e *Exploration) Steps() (steps int) {
	for _, r := range e.baseline {
		steps += r.steps
	}
	return steps
}
