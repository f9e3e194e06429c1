package memo

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachKeyIsComputedOnce(t *testing.T) {
	var squares Map[int, int]
	var calls atomic.Int64
	var group sync.WaitGroup
	for i := range 40 {
		group.Go(func() {
			n := i % 4
			if got := squares.Get(n, func() int { calls.Add(1); return n * n }); got != n*n {
				t.Errorf("%d gives %d", n, got)
			}
		})
	}
	group.Wait()
	if calls.Load() != 4 {
		t.Errorf("4 keys took %d calls", calls.Load())
	}
}
