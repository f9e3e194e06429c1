// Package parallel spreads work over the idle cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// helpers counts the goroutines that run beside their callers, in all calls
// together, so that nested calls start none while every core is busy.
var helpers atomic.Int64

// Map applies a function to each item, and returns the results in the items'
// order. A panic in the function is raised again in the caller.
func Map[T, R any](items []T, apply func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
			results[i] = apply(items[i])
		}
	}
	var group sync.WaitGroup
	var raise atomic.Pointer[func()]
	for range len(items) - 1 {
		if helpers.Add(1) >= int64(runtime.GOMAXPROCS(0)) {
			helpers.Add(-1)
			break
		}
		group.Go(func() {
			defer helpers.Add(-1)
			defer func() {
				if cause := recover(); cause != nil {
					again := func() { panic(cause) }
					raise.Store(&again)
				}
			}()
			work()
		})
	}
	defer func() {
		// While the caller only waits, its core is free for another helper.
		helpers.Add(-1)
		group.Wait()
		helpers.Add(1)
		if again := raise.Load(); again != nil {
			(*again)()
		}
	}()
	work()
	return results
}

// Do runs some functions, side by side if cores are idle, and otherwise in order.
func Do(jobs ...func()) {
	Map(jobs, func(job func()) struct{} {
		job()
		return struct{}{}
	})
}
