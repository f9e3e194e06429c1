package gc

import (
	"math"
	"runtime"
	"runtime/debug"
	"testing"
)

// A limit below the live heap would have the collector run without pause.
func TestTheLimitFollowsTheLiveHeap(t *testing.T) {
	limit := func() int64 { return debug.SetMemoryLimit(-1) }
	debug.SetMemoryLimit(math.MaxInt64)
	t.Setenv("GOMEMLIMIT", "")
	t.Setenv("GOGC", "100")
	if Tune(); limit() != math.MaxInt64 {
		t.Fatalf("with GOGC set, the limit is changed to %d", limit())
	}
	t.Setenv("GOGC", "")
	if Tune(); limit() == math.MaxInt64 {
		t.Fatal("no limit is set")
	}
	for _, size := range []int64{softLimit, 3 * softLimit} {
		live := make([]byte, size)
		// The limit is set by a cleanup, which runs at some point after a collection.
		for collections := 0; limit() < 2*size; collections++ {
			if collections == 10_000 {
				t.Fatalf("with %d bytes live, the limit stays at %d", size, limit())
			}
			runtime.GC()
		}
		runtime.KeepAlive(live)
	}
}
