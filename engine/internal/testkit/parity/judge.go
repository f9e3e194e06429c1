package parity

import (
	"context"

	"github.com/kubevet/kubevet/rules"
)

// Judge hands trials to both kubevet and the real binaries.
type Judge struct {
	Rules   *rules.Set
	Real    Cache
	Excuses []Excuse
}

// Try gives the result of a trial. Before it calls an error false, it lets the binary run for longer,
// since on a busy machine a server may fail to listen well after the sign that it has started.
func (j Judge) Try(ctx context.Context, t Trial) (Result, error) {
	run, err := j.Real.Run(ctx, t)
	if err != nil {
		return Result{}, err
	}
	found, err := Check(ctx, j.Rules, t)
	if err != nil {
		return Result{}, err
	}
	result := Compare(t, run, found, j.Excuses)
	if result.Outcome == FalseError && !t.Patient {
		t.Patient = true
		return j.Try(ctx, t)
	}
	return result, nil
}
