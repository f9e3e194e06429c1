// Package goproc is a small debugger for Go programs on Linux x86-64. It stops a program at a
// function, reads its values and calls its functions.
//
// It needs no symbols and no DWARF, only the tables that the Go runtime keeps for stack traces and
// reflection, so it works on stripped release binaries. It knows their layouts from Go 1.9 on.
package goproc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"
)

const (
	wordSize = 8
	// maxRead bounds a read whose length comes from the program's memory, and so may be garbage.
	maxRead = 1 << 28

	int3           = 0xCC
	ptraceExitKill = 0x100000
	waitOwnThreads = syscall.WALL | 0x20000000 // __WNOTHREAD
)

// Process is a program under control. Only the goroutine that started it may use it.
//
// The first failure is kept for Err, and makes every later operation give zero values.
type Process struct {
	pid    int
	memory *os.File
	err    error
	module

	breakpoints map[uint64]breakpoint
	// stopped is the thread that is held at a breakpoint, and registers are its registers.
	stopped   int
	registers syscall.PtraceRegs
	// returnTo is where the function that RunTo stopped at would have returned.
	returnTo uint64
}

type breakpoint struct {
	original byte
	// passed is called at each hit, after which the program goes on. If nil, the program stops.
	passed func()
}

// Start starts a program and holds it before its first instruction. Its output goes to standard
// error. The caller must call Close.
func Start(path string, args ...string) (*Process, error) {
	runtime.LockOSThread() // ptrace takes requests only from the thread that attached
	pid, err := syscall.ForkExec(path, append([]string{path}, args...), &syscall.ProcAttr{
		// The collector must not free what only this process refers to.
		Env:   append(os.Environ(), "GOGC=off", "GODEBUG=asyncpreemptoff=1"),
		Files: []uintptr{os.Stdin.Fd(), os.Stderr.Fd(), os.Stderr.Fd()},
		Sys:   &syscall.SysProcAttr{Ptrace: true},
	})
	if err != nil {
		runtime.UnlockOSThread()
		return nil, fmt.Errorf("start %s: %w", path, err)
	}
	p := &Process{pid: pid, stopped: pid, breakpoints: map[uint64]breakpoint{}}
	p.wait(pid)
	p.check(syscall.PtraceSetOptions(pid, syscall.PTRACE_O_TRACECLONE|ptraceExitKill))
	p.memory, err = os.Open(fmt.Sprintf("/proc/%d/mem", pid))
	p.check(err)
	p.loadModule(path)
	if p.err != nil {
		p.Close()
		return nil, fmt.Errorf("%s: %w", path, p.err)
	}
	return p, nil
}

// Close kills the program.
func (p *Process) Close() {
	_ = syscall.Kill(p.pid, syscall.SIGKILL) // it may have ended by itself
	for {
		if _, err := syscall.Wait4(-1, nil, waitOwnThreads, nil); errors.Is(err, syscall.ECHILD) {
			break
		}
	}
	p.memory.Close()
	runtime.UnlockOSThread()
}

// Err gives the first failure.
func (p *Process) Err() error { return p.err }

// Failf records a failure, unless there has been one.
func (p *Process) Failf(format string, args ...any) { p.check(fmt.Errorf(format, args...)) }

func (p *Process) check(err error) {
	if p.err == nil {
		p.err = err
	}
}

// Watch calls entered whenever the program enters f, on the way to RunTo's function or during a
// Call. There, Arg gives f's arguments. One call may be reported twice, if it grows the stack.
func (p *Process) Watch(f Func, entered func()) { p.setBreakpoint(uint64(f), entered) }

// RunTo lets the program run until it enters f. It can be used once.
func (p *Process) RunTo(f Func) {
	p.runToAddress(uint64(f))
	p.returnTo = p.word(p.registers.Rsp)
}

func (p *Process) runToAddress(address uint64) {
	p.setBreakpoint(address, nil)
	for p.err == nil {
		p.check(syscall.PtraceCont(p.stopped, 0))
		p.awaitBreakpoint()
		hit := p.breakpoints[p.registers.Rip]
		p.write(p.registers.Rip, []byte{hit.original})
		if hit.passed == nil {
			delete(p.breakpoints, address)
			return
		}
		hit.passed()
		p.check(syscall.PtraceSingleStep(p.stopped))
		p.wait(p.stopped)
		p.write(p.registers.Rip, []byte{int3})
	}
}

// awaitBreakpoint passes signals on until a thread traps, and winds that one back to the trap.
func (p *Process) awaitBreakpoint() {
	for p.err == nil {
		thread, status := p.wait(-1)
		switch signal := status.StopSignal(); {
		case !status.Stopped():
			if thread == p.pid {
				p.Failf("the program ended early, with status %d", status.ExitStatus())
			}
		case status.TrapCause() == 0:
			p.stopped = thread
			p.check(syscall.PtraceGetRegs(thread, &p.registers))
			p.registers.Rip--
			p.check(syscall.PtraceSetRegs(thread, &p.registers))
			return
		case signal == syscall.SIGTRAP || signal == syscall.SIGSTOP: // a thread was made
			_ = syscall.PtraceCont(thread, 0) // a thread that has died is reported by the next wait
		default:
			_ = syscall.PtraceCont(thread, int(signal))
		}
	}
}

func (p *Process) wait(pid int) (thread int, status syscall.WaitStatus) {
	for p.err == nil {
		thread, err := syscall.Wait4(pid, &status, waitOwnThreads, nil)
		if !errors.Is(err, syscall.EINTR) {
			p.check(err)
			return thread, status
		}
	}
	return 0, 0
}

func (p *Process) setBreakpoint(address uint64, passed func()) {
	p.breakpoints[address] = breakpoint{original: p.read(address, 1)[0], passed: passed}
	p.write(address, []byte{int3})
}

func (p *Process) read(address, size uint64) []byte {
	if size > maxRead {
		p.Failf("a value at %#x claims to have %d bytes", address, size)
		return nil
	}
	data := make([]byte, size)
	if p.err == nil {
		if _, err := p.memory.ReadAt(data, int64(address)); err != nil {
			p.Failf("at %#x: %w", address, err)
		}
	}
	return data
}

func (p *Process) write(address uint64, data []byte) {
	if p.err == nil {
		_, err := syscall.PtracePokeData(p.stopped, uintptr(address), data)
		p.check(err)
	}
}

// number reads an unsigned number of up to eight bytes.
func (p *Process) number(address, size uint64) uint64 {
	var padded [wordSize]byte
	copy(padded[:], p.read(address, size))
	return binary.LittleEndian.Uint64(padded[:])
}

func (p *Process) word(address uint64) uint64 { return p.number(address, wordSize) }

func (p *Process) words(address, count uint64) []uint64 {
	words := make([]uint64, count)
	_, err := binary.Decode(p.read(address, count*wordSize), binary.LittleEndian, words)
	p.check(err)
	return words
}

func (p *Process) writeWords(address uint64, words ...uint64) {
	var data []byte
	for _, word := range words {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	p.write(address, data)
}
