package parity

import (
	"regexp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// Outcome is how kubevet's verdict on a trial relates to the binary's.
type Outcome string

// The outcomes.
const (
	Agreed      Outcome = "agreed"      // accepted, and no error
	Found       Outcome = "found"       // refused, and an error
	Missed      Outcome = "missed"      // refused, and no error
	FalseError  Outcome = "false error" // accepted, and an error
	Unconfirmed Outcome = "unconfirmed" // accepted, and only errors that an Excuse covers
	Undecidable Outcome = "host-bound"  // refused over the state of the host
)

// Error is one of kubevet's findings of that level.
type Error struct {
	Rule, Message string
	// Component is empty for a finding about a file.
	Component catalog.Component
}

// Excuse marks errors about something that happens later than a run in the sandbox ends.
type Excuse struct {
	Rule string
	// Trials matches the names of the trials that it covers.
	Trials *regexp.Regexp
	// Reason says what happens later.
	Reason string
}

// Result is a trial with both verdicts.
type Result struct {
	Trial   Trial
	Run     Run
	Errors  []Error
	Outcome Outcome
}

// Compare gives the result of a trial. Errors about other components count for nothing either way:
// kubeadm does not start the components that it configures.
func Compare(t Trial, run Run, errors []Error, excuses []Excuse) Result {
	errors = slices.DeleteFunc(slices.Clone(errors), func(e Error) bool {
		return e.Component != "" && e.Component != t.Component
	})
	unexcused := func(e Error) bool {
		return !slices.ContainsFunc(excuses, func(x Excuse) bool { return x.Rule == e.Rule && x.Trials.MatchString(t.String()) })
	}
	result := Result{Trial: t, Run: run, Errors: errors}
	switch verdict := run.Verdict(); {
	case verdict == HostBound:
		result.Outcome = Undecidable
	case verdict == Refused && len(errors) > 0:
		result.Outcome = Found
	case verdict == Refused:
		result.Outcome = Missed
	case len(errors) == 0:
		result.Outcome = Agreed
	case slices.ContainsFunc(errors, unexcused):
		result.Outcome = FalseError
	default:
		result.Outcome = Unconfirmed
	}
	return result
}
