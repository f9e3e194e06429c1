package rules

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"time"
)

// limits bound one evaluation of one rule.
type limits struct {
	time      time.Duration
	megabytes uint64
}

// Go measures only the whole process's heap, so the limits are far above what a correct rule and the rest
// of a run use together. Built-in rules are tested and their input is bounded, so theirs are higher still.
var (
	userLimits    = limits{5 * time.Second, 500}
	builtInLimits = limits{2 * time.Minute, 4000}
)

const watchInterval = 20 * time.Millisecond

// ErrRunaway is wrapped by the error of a rule that was stopped for its use of time or memory.
var ErrRunaway = errors.New("stopped")

// watch gives a context that is cancelled when an evaluation passes a limit. Nearly all evaluations
// end within the first interval, and pay only for a timer.
func (l limits) watch(parent context.Context) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	timer := time.AfterFunc(watchInterval, func() { cancel(l.poll(ctx)) })
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

// poll waits until ctx is done or a limit is passed. It counts ticks instead of reading the clock, so
// that time in which the process is suspended does not count.
func (l limits) poll(ctx context.Context) error {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	ceiling := heapBytes() + l.megabytes<<20
	for range l.time / watchInterval {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if heapBytes() <= ceiling {
			continue
		}
		// The growth may be garbage, from any goroutine, so collect it and look again.
		if runtime.GC(); heapBytes() > ceiling {
			return fmt.Errorf("%w for using over %d MB", ErrRunaway, l.megabytes)
		}
	}
	return fmt.Errorf("%w for running over %s", ErrRunaway, l.time)
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
