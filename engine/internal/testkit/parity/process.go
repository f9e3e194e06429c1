package parity

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// process is a binary that runs under bubblewrap.
type process struct {
	cmd *exec.Cmd
	// pid is the binary's own, and 0 if bubblewrap did not get as far as that.
	pid int
	// ended is closed once it has exited and its log is complete.
	ended chan struct{}

	mutex sync.Mutex
	log   []string
}

func startProcess(ctx context.Context, args []string) (*process, error) {
	info, infoWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer info.Close()
	defer infoWriter.Close()
	cmd := exec.CommandContext(ctx, "bwrap", append([]string{"--as-pid-1", "--info-fd", "3"}, args...)...)
	cmd.ExtraFiles = []*os.File{infoWriter}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	infoWriter.Close()
	var child struct {
		PID int `json:"child-pid"`
	}
	_ = json.NewDecoder(info).Decode(&child) // If bubblewrap fails, the log says why.
	p := &process{cmd: cmd, pid: child.PID, ended: make(chan struct{})}
	go p.follow(output)
	return p, nil
}

func (p *process) follow(output io.Reader) {
	reader := bufio.NewReader(output)
	for err := error(nil); err == nil; {
		var line string
		line, err = reader.ReadString('\n')
		p.mutex.Lock()
		p.log = append(p.log, strings.TrimSuffix(line, "\n"))
		p.mutex.Unlock()
	}
	_ = p.cmd.Wait() // ProcessState tells all that matters.
	close(p.ended)
}

func (p *process) lines() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clip(p.log)
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill() // It may have ended by itself.
	<-p.ended
}

// status gives the fields of a file /proc/.../stat that follow the program's name, or none.
func status(path string) []string {
	text, _ := os.ReadFile(path)
	return strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
}

// busy reports whether one of the threads has a CPU, or waits for one or for the disk.
func (p *process) busy() bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", p.pid))
	return slices.ContainsFunc(threads, func(thread string) bool {
		fields := status(thread + "/stat")
		return len(fields) > 0 && (fields[0] == "R" || fields[0] == "D")
	})
}

func (p *process) cpuTime() time.Duration {
	const user, system, jiffy = 11, 12, 10 * time.Millisecond
	var total time.Duration
	if fields := status(fmt.Sprintf("/proc/%d/stat", p.pid)); len(fields) > system {
		for _, field := range fields[user : system+1] {
			count, _ := strconv.Atoi(field)
			total += time.Duration(count) * jiffy
		}
	}
	return total
}

// goal says how far a binary has to get. Its times are on the binary's own clock, which counts the
// CPU time that it gets and the time for which it and its servers all sleep. So no verdict depends on the machine's load.
type goal struct {
	// reached looks at the log so far.
	reached func(log []string) bool
	// hopeless matches a line which shows that the binary will try in vain for ever. It may be nil.
	hopeless *regexp.Regexp
	// linger is how long it may still fail afterwards, and patience how long it may take.
	linger, patience time.Duration
	// servers are the processes that it may be waiting for.
	servers []*process
}

const tick = 100 * time.Millisecond

// watch follows a process until it ends, fails its goal or has reached it, and does not stop it.
func (p *process) watch(g goal) Run {
	var run Run
	// asking is how long the last look at the goal took, as it may wait for the binary to answer.
	var idle, asking, clock time.Duration
	began, limit, read := time.Now(), g.patience, 0
	for clock < limit && !run.Failed {
		select {
		case <-p.ended:
			run = Run{Failed: p.cmd.ProcessState.ExitCode() != 0, Log: p.lines()}
			run.Complaint = complaint(run.Log)
			wall := time.Since(began)
			run.Starved = run.Failed && wall > 2*clock+time.Second && timeRanOut.MatchString(run.Complaint)
			return run
		case <-time.After(tick):
		}
		if !p.busy() && !slices.ContainsFunc(g.servers, (*process).busy) {
			idle += tick + asking
		}
		clock, run.Log = max(clock, idle+p.cpuTime()), p.lines()
		asked := time.Now()
		if !run.Started && g.reached(run.Log) {
			run.Started, limit, asked = true, clock+g.linger, time.Now()
		}
		asking = time.Since(asked)
		for ; g.hopeless != nil && read < len(run.Log) && !run.Failed; read++ {
			if g.hopeless.MatchString(run.Log[read]) {
				run = Run{Failed: true, Log: run.Log[:read+1]}
			}
		}
	}
	run.Stalled, run.Complaint = !run.Started && !run.Failed, complaint(run.Log)
	return run
}

// signs is reached by a log whose lines match each of the patterns in turn, in any case.
func signs(patterns ...string) func(log []string) bool {
	var wanted []*regexp.Regexp
	for _, pattern := range patterns {
		wanted = append(wanted, regexp.MustCompile("(?i)"+pattern))
	}
	read := 0
	return func(log []string) bool {
		for ; read < len(log) && len(wanted) > 0; read++ {
			if wanted[0].MatchString(log[read]) {
				wanted = wanted[1:]
			}
		}
		return len(wanted) == 0
	}
}

func never([]string) bool { return false }
