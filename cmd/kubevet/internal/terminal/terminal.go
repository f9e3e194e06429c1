// Package terminal holds what kubevet does only when a person is watching: colour and progress.
package terminal

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	quietTime   = time.Second
	refreshTime = 100 * time.Millisecond
	clearLine   = "\r\x1b[K"
)

// Is reports whether a writer is a terminal that understands escape sequences.
func Is(w io.Writer) bool {
	file, ok := w.(*os.File)
	oldConsole := runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == "" && os.Getenv("TERM") == ""
	return ok && !oldConsole && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}

// Color reports whether text for a writer should be coloured.
func Color(w io.Writer) bool { return os.Getenv("NO_COLOR") == "" && Is(w) }

// Progress is one line that says how far a long run has come.
type Progress struct {
	stop, stopped chan struct{}

	mutex       sync.Mutex // guards what follows
	stage       string
	done, total int
}

// StartProgress shows progress on a terminal, once a second has passed.
func StartProgress(w io.Writer) *Progress {
	p := &Progress{stop: make(chan struct{}), stopped: make(chan struct{}), stage: "starting"}
	go p.draw(w)
	return p
}

// Update records how much of a stage is done. It is safe for concurrent use.
func (p *Progress) Update(stage string, done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stage, p.done, p.total = stage, done, total
}

// Stop clears the line.
func (p *Progress) Stop() {
	close(p.stop)
	<-p.stopped
}

func (p *Progress) draw(w io.Writer) {
	defer close(p.stopped)
	for wait := quietTime; ; wait = refreshTime {
		select {
		case <-time.After(wait):
			fmt.Fprint(w, clearLine, p.line())
		case <-p.stop:
			if wait != quietTime {
				fmt.Fprint(w, clearLine)
			}
			return
		}
	}
}

func (p *Progress) line() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.total == 0 {
		return "kubevet: " + p.stage
	}
	return fmt.Sprintf("kubevet: %s, %d of %d", p.stage, p.done, p.total)
}
