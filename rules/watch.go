package rules

import (
	"context"
	"errors"
	"fmt"
	"runtime/metrics"
	"time"
)

// The limits of one evaluation of one rule.
const (
	maxTime      = 2 * time.Second
	maxMegabytes = 200

	watchInterval = 20 * time.Millisecond
)

// ErrRunaway is wrapped by the error of a rule that was stopped for its use of time or memory.
var ErrRunaway = errors.New("stopped")

// watch gives a context that is cancelled when an evaluation passes a limit. Nearly all evaluations
// end within the first interval, and pay only for a timer.
func watch(parent context.Context) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	timer := time.AfterFunc(watchInterval, func() { cancel(awaitLimit(ctx)) })
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

// awaitLimit counts ticks and not the clock, so that a suspended process does not blame its rules.
func awaitLimit(ctx context.Context) error {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	ceiling := heapBytes() + maxMegabytes<<20
	for range maxTime / watchInterval {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if heapBytes() > ceiling {
			return fmt.Errorf("%w for using over %d MB", ErrRunaway, maxMegabytes)
		}
	}
	return fmt.Errorf("%w for running over %s", ErrRunaway, maxTime)
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
