package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// graceTime is how long an interrupted run has to clear the screen.
const graceTime = time.Second

// writing is held while a draft of a file is on disk. The process does not end until it is free.
var writing sync.Mutex

// whileWriting runs a write that no signal may cut short. The write itself stops early once its context ends.
func whileWriting(write func() error) error {
	writing.Lock()
	defer writing.Unlock()
	return write()
}

// untilSignal gives the exit status of a run, or that of the signal that ends it.
func untilSignal(run func(context.Context) int) int {
	// A write to a closed pipe then fails, and the other outputs and the exit status survive.
	signal.Ignore(syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		// Under nohup, a closed terminal is no reason to stop.
		if ending != syscall.SIGHUP || !signal.Ignored(ending) {
			signal.Notify(signals, ending)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	finished := make(chan int, 1)
	go func() { finished <- run(ctx) }()

	select {
	case status := <-finished:
		return status
	case received := <-signals:
		cancel()
		select {
		case <-finished:
		case <-signals:
		case <-time.After(graceTime):
		}
		writing.Lock() // and never unlocked, so that no new write starts
		number, _ := received.(syscall.Signal)
		return exitSignal + int(number)
	}
}
