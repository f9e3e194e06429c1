package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// The limits on exploring a job's branches.
const (
	// MaxBranches bounds the branches of one job that are forced.
	MaxBranches = 1000
	// MaxTotalSteps bounds the steps of all the runs of one job.
	MaxTotalSteps = 10 * MaxSteps

	// An arm that cannot be reached from one variant may be from another.
	maxStarts = 3
)

// Job is a part of a project that can be evaluated on its own: a task, a state
// file, a class. Do must keep no values from one call to the next.
type Job struct {
	// Span is where a limit is reported, if nowhere better is known.
	Span     source.Span
	Language *Language
	Do       func(r *Run)
	// Lenient says that sound jobs of its kind may need more than [MaxTotalSteps], so that this is only a warning.
	Lenient bool
}

// goal is an arm of a job, with assumptions that may reach it.
type goal struct {
	job int
	proposal
	// always says that the goal is pursued even if another variant has taken its arm.
	always bool
	// joint says that the goal is two others together.
	joint bool
}

type budget struct{ branches, steps int }

// Exploration is some jobs that have been run with the repository's values.
type Exploration struct {
	coverage *Coverage
	jobs     []Job
	ids      []jobID
	base     *world
	baseline []*Run
	// users lists the jobs that have consulted each input.
	users map[string][]int
	queue []goal
	// sought is the arm of the goal that is being pursued.
	sought arm
	// free says that this goal is an alternative. They grow only with the repository's files, so the limits on branches do not count them.
	free     bool
	spent    []budget
	produced map[string]bool
	doubted  map[string]bool
	offered  map[jobOffer]bool
	adders   map[addition]*firstAdder
	names    map[string]map[string]bool
	result   template.Rendering
	// found, if set, is shown each variant.
	found func(template.Variant)
}

// Explore runs jobs with the repository's values, and again for each branch left out.
func Explore(target catalog.Minor, jobs []Job) template.Rendering {
	return Begin(target, jobs).Branches(&Coverage{})
}

// Begin runs jobs with the repository's values.
func Begin(target catalog.Minor, jobs []Job) *Exploration {
	e := &Exploration{jobs: jobs, ids: jobIDs(jobs), base: newWorld(target), spent: make([]budget, len(jobs))}
	e.runBaseline()
	for _, r := range e.baseline {
		e.result.Baseline = append(e.result.Baseline, r.outputs...)
		e.noteUnchecked(r, nil)
	}
	e.result.UsesTarget = e.base.usesTarget
	return e
}

// Baseline returns what the repository's values give, without variants.
func (e *Exploration) Baseline() template.Rendering { return e.result }

// Branches returns the baseline, with a variant for each of its guesses, and for each branch that is not covered yet.
func (e *Exploration) Branches(coverage *Coverage) template.Rendering {
	return e.explore(coverage, true)
}

func (e *Exploration) explore(coverage *Coverage, testsGuesses bool) template.Rendering {
	e.doubted, e.offered, e.produced = map[string]bool{}, map[jobOffer]bool{}, map[string]bool{}
	e.adders, e.names, e.users = map[addition]*firstAdder{}, map[string]map[string]bool{}, map[string][]int{}
	e.result.Unchecked = slices.Clone(e.result.Unchecked)
	e.coverage = coverage.ready()
	for job, r := range e.baseline {
		e.offer(job, r)
		maps.Copy(e.base.inUse, r.consulted)
		if testsGuesses {
			e.doubt(job, r)
		}
	}
	for job, r := range e.baseline {
		e.learn(job, r, proposal{undecided: true})
		if countArms(r.missed) > MaxBranches {
			// The limit is sure to be passed, so it is reported at once.
			e.spent[job].branches = MaxBranches
		}
	}
	for len(e.queue) > 0 {
		g := e.queue[0]
		if e.queue = e.queue[1:]; (g.always || !e.coverage.covered[e.keyOf(g.job, g.arm)]) && e.affordable(g) {
			e.pursue(g)
		}
	}
	e.result.UsesTarget = e.base.usesTarget
	return e.result
}

func countArms(proposals []proposal) int {
	arms := map[arm]bool{}
	for _, p := range proposals {
		if !p.alternative {
			arms[p.arm] = true
		}
	}
	return len(arms)
}

// Evaluate runs do once, to learn something that does not depend on the target.
func Evaluate(language *Language, do func(r *Run)) {
	e := &Exploration{jobs: []Job{{Language: language, Do: do}}, base: newWorld(0), spent: make([]budget, 1)}
	e.run(0, e.base)
}

func (e *Exploration) run(job int, w *world) (r *Run) {
	j := e.jobs[job]
	r = &Run{
		Language: j.Language, world: w, at: j.Span, out: &source.Builder{},
		consulted: map[string]bool{}, wasRead: map[string]bool{}, once: map[source.Span]Value{}, taken: map[arm]bool{},
	}
	if w == e.base {
		r.kept = map[Slot]kept{}
	} else if e.baseline != nil {
		r.baseline = e.baseline[job]
		r.reads, r.wasRead = slices.Clip(r.baseline.reads), maps.Clone(r.baseline.wasRead)
	}
	r.seeks = func(a arm) bool {
		return w == e.base || e.coverage != nil && (a == e.sought || e.coverage.isOpen(e.keyOf(job, a)))
	}
	defer func() {
		if !e.free {
			e.spent[job].steps += r.steps
		}
		switch cause := recover().(type) {
		case nil:
		case stop:
			r.outputs, r.abandoned = nil, true
			if cause.limit != nil {
				r.missed = nil
				e.skip(*cause.limit)
			}
		default:
			panic(cause)
		}
	}()
	j.Do(r)
	return r
}

func (e *Exploration) affordable(g goal) bool {
	if g.alternative {
		return true
	}
	if e.spent[g.job].branches++; e.spent[g.job].branches > MaxBranches {
		e.exceed(g.job)
		return false
	}
	return !e.exhausted(g.job)
}

// exhausted reports whether a job has used up its steps, and if so, names it as past the limit.
func (e *Exploration) exhausted(job int) bool {
	past := e.spent[job].steps > MaxTotalSteps
	if past {
		e.exceed(job)
	}
	return past
}

func (e *Exploration) exceed(job int) {
	message := fmt.Sprintf("the template has more than %d branches, or they need more than %d steps", MaxBranches, MaxTotalSteps)
	if e.jobs[job].Lenient && e.spent[job].branches <= MaxBranches {
		message = fmt.Sprintf("its branches need more than %d steps, so some were not tried", MaxTotalSteps)
		e.skip(source.Error{Span: e.jobs[job].Span, Message: message, Unevaluated: true})
		return
	}
	e.skip(source.Error{Span: e.jobs[job].Span, Message: message, Limit: true})
}

// doubt queues a variant for each guess that the baseline made. An error stands only if they all have it.
func (e *Exploration) doubt(job int, r *Run) {
	for _, p := range r.missed {
		if condition := conditionOf(p.bindings).String(); p.undecided && !e.doubted[condition] {
			e.doubted[condition] = true
			e.queue = append(e.queue, goal{job: job, proposal: p, always: true})
		}
	}
}

// learn notes the arms that a run took, and queues those that it left out.
func (e *Exploration) learn(job int, r *Run, path proposal) {
	e.noteUnchecked(r, path.bindings)
	e.offer(job, r)
	for key := range r.consulted {
		if !slices.Contains(e.users[key], job) {
			e.users[key] = append(e.users[key], job)
		}
	}
	for taken := range r.taken {
		e.coverage.covered[e.keyOf(job, taken)] = true
	}
	for _, p := range r.missed {
		if key := e.keyOf(job, p.arm); !p.onlyTestsGuess && e.coverage.isOpen(key) {
			e.coverage.starts[key]++
			e.queue = append(e.queue, goal{job: job, proposal: path.extend(p)})
		}
	}
}

func (p proposal) extend(next proposal) proposal {
	next.bindings, next.undecided = slices.Concat(p.bindings, next.bindings), p.undecided && next.undecided
	if len(p.bindings) > 0 {
		next.sureIn = ""
	}
	if len(p.guess) > 0 {
		next.guess = p.guess
	}
	return next
}

// pursue adds assumptions until a run takes the goal's arm. A condition shows
// its parts one by one, as "and" stops at the first that fails.
func (e *Exploration) pursue(g goal) {
	for e.sought, e.free = g.arm, g.alternative; ; {
		w, r := e.runPastGuards(&g)
		if r.taken[g.arm] || g.arm.at.IsZero() {
			e.vary(g, w, r)
			return
		}
		next := slices.IndexFunc(r.missed, func(p proposal) bool { return p.arm == g.arm })
		if next < 0 || assumed(g.bindings, r.missed[next].bindings) || e.exhausted(g.job) {
			return
		}
		e.free = false
		g.proposal = g.extend(r.missed[next])
	}
}

// vary runs the other jobs that the assumptions bear on, and records what changes.
func (e *Exploration) vary(g goal, w *world, reached *Run) {
	jobs := []int{g.job}
	for key := range w.forced {
		jobs = append(jobs, e.users[key]...)
	}
	slices.Sort(jobs)
	variant := template.Variant{Condition: conditionOf(g.bindings), Undecided: g.undecided, OnlyTestsGuess: g.onlyTestsGuess, Guess: g.guess}
	variant.SetsOptional, variant.SureIn = setsOptional(g.bindings), g.sureIn
	refused := false
	for _, job := range slices.Compact(jobs) {
		r := reached
		if job != g.job {
			if e.exhausted(job) {
				continue
			}
			r = e.run(job, w)
		}
		// Another job that refuses may be meant for other hosts, or get past its guard with
		// goals of its own. It only loses its outputs.
		if job == g.job || !r.refused {
			if !g.onlyTestsGuess {
				e.learn(job, r, g.proposal)
			}
			refused = refused || r.abandoned && !e.baseline[job].abandoned
		}
		e.doubtRendered(e.baseline[job], r, g.undecided)
		earlier := len(variant.Outputs)
		variant.NoteChanges(e.baseline[job].outputs, r.outputs)
		if !g.onlyTestsGuess && !g.joint {
			e.pair(g, job, variant.Outputs[earlier:])
		}
	}
	if key := fingerprint(variant); !refused && len(variant.Outputs)+len(variant.Removed) > 0 && !e.produced[key] {
		e.produced[key] = true
		if e.result.Variants = append(e.result.Variants, variant); e.found != nil {
			e.found(variant)
		}
	}
}
