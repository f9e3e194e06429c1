package fix

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
)

// MaxRounds is how often one rule's fixes may change one file before they are taken never to settle.
const MaxRounds = 32

var errRestless = errors.New("the rule's fixes do not settle: it asks for another after each")

// Options says which findings to fix.
type Options struct {
	// Wanted picks them from a result, unsafe ones included.
	Wanted func(pipeline.Result) []judge.Finding
	// Objection, if set, may give a reason to leave a fix.
	Objection func(*Change) error
	// Unsafe also applies the fixes that could change behaviour.
	Unsafe bool
}

// Outcome is a tree in which no wanted fix is left to make.
type Outcome struct {
	*State
	// Files are those that changed. One that a value moved to comes before the one that it left.
	Files []File

	refusals map[identity]error
}

// File is a file that changed.
type File struct {
	Old, New *source.File
	// Rules holds the rule of each fix that was made in it.
	Rules []string
}

// Refusal says why a finding of the outcome was not fixed, if that was tried.
func (o *Outcome) Refusal(f judge.Finding) error { return o.refusals[identify(f)] }

// riskError is the reason to leave a fix that other [Options] would have tried.
type riskError struct{ error }

// IsRisk reports whether a refusal only says that a fix is not safe.
func IsRisk(refusal error) bool {
	_, is := errors.AsType[riskError](refusal)
	return is
}

// identity is the same for a finding as long as its own text is not edited.
type identity struct {
	judge.Topic
	text string
}

func identify(f judge.Finding) identity { return identity{f.ID().Topic, f.Span.String()} }

// Run applies fixes in memory, in rounds, until none is left that does no harm.
//
// One fix may uncover an error that another then mends, so at first such errors
// are let pass. If one is left in the end, or a rule never comes to rest, all
// starts again with less trust.
func Run(start *State, o Options) (*Outcome, error) {
	distrusted, restless := map[judge.Kind]bool{}, map[string]bool{}
	for {
		a := &attempt{
			Options: o, restless: restless, distrusted: distrusted, state: start,
			refusals: map[identity]error{}, rounds: map[judge.Kind]int{}, uncovered: map[judge.Kind]bool{},
			rules: map[string][]string{}, receivers: map[string]bool{},
		}
		switch err := a.settle(); {
		case errors.Is(err, errRestless):
		case err != nil:
			return nil, err
		case !a.leavesUncovered():
			return a.outcome(start)
		}
	}
}

// attempt is one way from the tree to an outcome.
type attempt struct {
	Options
	// restless holds the rules whose fixes are not tried.
	restless map[string]bool
	// distrusted holds the kinds of new error that are not let pass.
	distrusted map[judge.Kind]bool

	state     *State
	refusals  map[identity]error
	rounds    map[judge.Kind]int
	uncovered map[judge.Kind]bool
	rules     map[string][]string
	receivers map[string]bool
}

// settle goes on until every fix is refused on the last state, so that a second run finds nothing to do.
func (a *attempt) settle() error {
	for stale := false; ; {
		changes := a.plan()
		if len(changes) == 0 {
			if !stale || len(a.refusals) == 0 {
				return nil
			}
			clear(a.refusals)
			stale = false
			continue
		}
		v, err := trial{base: a.state, anyMinor: a.Unsafe, tolerates: a.tolerates}.run(changes)
		if err != nil {
			return err
		}
		for _, change := range changes {
			if reason := v.refused[change]; reason != nil {
				a.refusals[identify(change.Finding)] = reason
			}
		}
		stale = stale || len(v.kept) > 0
		if err := a.accept(v); err != nil {
			return err
		}
	}
}

func (a *attempt) applies(f judge.Finding) bool { return f.Fix != nil && (f.Fix.Safe || a.Unsafe) }

func (a *attempt) tolerates(f judge.Finding) bool { return a.applies(f) && !a.distrusted[f.Kind()] }

// leavesUncovered reports whether errors that were let pass are still there, and distrusts them if so.
func (a *attempt) leavesUncovered() (left bool) {
	for _, f := range a.state.Findings {
		if isGrave(f) && a.uncovered[f.Kind()] {
			a.distrusted[f.Kind()], left = true, true
		}
	}
	return left
}

// plan returns the changes to try, those for the gravest findings first.
func (a *attempt) plan() []*Change {
	var changes []*Change
	for _, f := range a.Wanted(a.state.Result) {
		if !a.applies(f) || a.refusals[identify(f)] != nil {
			continue
		}
		switch change, err := a.state.Plan(f); {
		case a.restless[f.Rule]:
			a.refusals[identify(f)] = errRestless
		case err != nil:
			a.refusals[identify(f)] = err
		case !a.Unsafe && change.Risk() != nil:
			a.refusals[identify(f)] = riskError{change.Risk()}
		case a.Objection != nil && a.Objection(change) != nil:
			a.refusals[identify(f)] = riskError{a.Objection(change)}
		default:
			changes = append(changes, change)
		}
	}
	slices.SortStableFunc(changes, func(a, b *Change) int { return cmp.Compare(b.Finding.Level(), a.Finding.Level()) })
	return changes
}

func (a *attempt) accept(v verdict) (err error) {
	a.state = v.next
	for _, kind := range v.tolerated {
		a.uncovered[kind] = true
	}
	kinds := map[judge.Kind]bool{}
	for _, change := range v.kept {
		kinds[change.Finding.Kind()] = true
		for i, splice := range change.Splices {
			if file := splice.Span.File; i == 0 || change.Splices[i-1].Span.File != file {
				a.rules[file.Path] = append(a.rules[file.Path], change.Finding.Rule)
			}
		}
		for _, path := range change.receivers {
			a.receivers[path] = true
		}
	}
	for kind := range kinds {
		if a.rounds[kind]++; a.rounds[kind] > MaxRounds {
			a.restless[kind.Rule], err = true, errRestless
		}
	}
	return err
}

func (a *attempt) outcome(start *State) (*Outcome, error) {
	o := &Outcome{State: a.state, refusals: a.refusals}
	var others []File
	for _, path := range slices.Sorted(maps.Keys(a.state.draft.edited)) {
		old, err := start.draft.Read(path)
		if err != nil {
			return nil, err
		}
		switch file := (File{Old: old, New: a.state.draft.edited[path], Rules: a.rules[path]}); {
		case file.New.Content == old.Content:
		case a.receivers[path]:
			o.Files = append(o.Files, file)
		default:
			others = append(others, file)
		}
	}
	o.Files = append(o.Files, others...)
	return o, nil
}
