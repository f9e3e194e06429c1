package parity

import (
	"regexp"
	"slices"
)

// Outcome is how kubevet's verdict on a trial relates to the binary's.
type Outcome string

// The outcomes.
const (
	Agreed      Outcome = "agreed"      // accepted, and no error
	Found       Outcome = "found"       // refused, and an error that names the changed setting
	Missed      Outcome = "missed"      // refused, and no error
	Misnamed    Outcome = "misnamed"    // refused, and only errors that name other settings
	FalseError  Outcome = "false error" // accepted, and an error
	Unconfirmed Outcome = "excused"     // accepted, and only errors that an Excuse covers
	Undecidable Outcome = "host-bound"  // refused over the state of the host
	Starved     Outcome = "starved"     // timed out on a busy machine, so the next sweep runs it again
)

// Error is one of kubevet's findings of that level.
type Error struct {
	Rule, Message string
	Path          string
	Line          int
}

// Excuse marks errors about something that happens later than a run in the sandbox ends. Without
// a rule, it marks refusals that kubevet is known to miss.
type Excuse struct {
	Rule string
	// Trials matches the names of the trials that it covers.
	Trials *regexp.Regexp
	Reason string
}

// Result is a trial with both verdicts.
type Result struct {
	Trial Trial
	// Run is what the binary did by itself. InCluster is what it then did with servers to talk to, or zero.
	Run, InCluster Run
	Errors         []Error
	Outcome        Outcome
}

// outcome compares the verdicts.
func (r Result) outcome(excuses []Excuse) Outcome {
	verdict := r.Run.Verdict()
	// An error that the cluster does not confirm needs an excuse, whatever kept the binary from going on there.
	if later := r.InCluster.Verdict(); verdict == Accepted && (later == Refused || len(r.Errors) == 0 && r.InCluster.Failed) {
		verdict = later
	}
	unexcused := func(e Error) bool {
		return !slices.ContainsFunc(excuses, func(x Excuse) bool { return x.Rule == e.Rule && x.Trials.MatchString(r.Trial.String()) })
	}
	switch {
	case r.Run.Starved || r.InCluster.Starved:
		return Starved
	case verdict == HostBound:
		return Undecidable
	case verdict == Refused && len(r.Errors) == 0:
		return Missed
	case verdict == Refused && slices.ContainsFunc(r.Errors, r.Trial.namedBy):
		return Found
	case verdict == Refused:
		return Misnamed
	case len(r.Errors) == 0:
		return Agreed
	case slices.ContainsFunc(r.Errors, unexcused):
		return FalseError
	default:
		return Unconfirmed
	}
}
