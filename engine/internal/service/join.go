// Package service works out the command lines of the components that run on a
// host: from systemd units with their drop-ins and environment files, and from
// environment files, flag files and scripts that stand alone.
package service

import (
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/kubevet/kubevet/engine/internal/fragment"
	"github.com/kubevet/kubevet/engine/internal/locate"
)

// Join returns the launches that the files describe, and what could not be read.
func Join(files []*fragment.File, index *locate.Index) fragment.Set {
	var set fragment.Set
	readers := newReaders()
	for _, s := range inParallel(unitsOf(files), func(u *unit) outcome { return u.start(index) }) {
		set.Add(s.Set)
		readers.add(s)
	}
	for _, lone := range inParallel(files, readers.alone) {
		set.Add(lone)
	}
	return set
}

// inParallel maps a list on all cores, and keeps its order.
func inParallel[In, Out any](inputs []In, work func(In) Out) []Out {
	const batch = 64
	outputs := make([]Out, len(inputs))
	run := func(start int) {
		for i := start; i < min(start+batch, len(inputs)); i++ {
			outputs[i] = work(inputs[i])
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start := batch; start < len(inputs); start += batch {
		group.Go(func() error { run(start); return nil })
	}
	run(0)
	_ = group.Wait() // no batch fails
	return outputs
}
