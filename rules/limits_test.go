package rules

import (
	"errors"
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

// LowerLimits makes the user's rules of one test run away sooner.
func LowerLimits(t *testing.T) {
	t.Helper()
	usual := userLimits
	userLimits = limits{time.Second / 2, 50}
	t.Cleanup(func() { userLimits = usual })
}

func TestOnlyMemoryInUseCounts(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for _, kept := range []bool{false, true} {
		runtime.GC()
		stopped := make(chan error)
		go func() { stopped <- limits{time.Second, 20}.poll(t.Context()) }()
		var blocks [][]byte
		var err error
		for err == nil {
			select {
			case err = <-stopped:
			case <-time.After(watchInterval):
				if blocks = append(blocks, make([]byte, 2<<20)); !kept {
					blocks = nil
				}
			}
		}
		want := map[bool]string{false: "stopped for running over 1s", true: "stopped for using over 20 MB"}[kept]
		if !errors.Is(err, ErrRunaway) || err.Error() != want {
			t.Errorf("with %d blocks kept, got %v", len(blocks), err)
		}
	}
}
