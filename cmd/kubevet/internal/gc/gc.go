// Package gc tunes the garbage collector for a process that is soon over. It does so again after each
// collection, since no fixed setting suits both one file and a large fleet: docs/performance.md compares them.
package gc

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// headroom is how much garbage may gather in any case. Most runs end before they have made that much.
	headroom = 64 << 20
	// wideHeadroom is the most that it widens to, at twice the live heap, as each collection then costs more.
	wideHeadroom = 128 << 20
	// leastPercent is the headroom of a large heap, relative to what is live.
	leastPercent = 50
	// softLimit is the memory that the runtime tries to stay within, unless half of it is live.
	softLimit = 224 << 20
	// firstHeap is the runtime's first goal at 100 percent.
	firstHeap = 4 << 20
)

// Tune makes collections rare while the heap is small, and keeps a large heap
// tight. It does nothing if the user has set GOGC or GOMEMLIMIT.
func Tune() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		pace(0)
	}
}

// pace sets the next goal, and has itself called again after the next collection.
func pace(live uint64) {
	debug.SetGCPercent(percent(live))
	debug.SetMemoryLimit(int64(max(softLimit, 2*live)))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}

func percent(live uint64) int {
	return max(int(min(max(headroom, 2*live), wideHeadroom)*100/max(live, firstHeap)), leastPercent)
}
