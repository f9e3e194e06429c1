//go:build linux

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// cost is what one piece of work took.
type cost struct {
	wall time.Duration
	peak int64 // bytes
}

// process returns work that starts a program, which must exit with a status.
func process(b *testing.B, folder string, status int, command ...string) func() cost {
	b.Helper()
	return func() cost {
		cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
		cmd.Dir = folder
		start := time.Now()
		if err := cmd.Run(); statusOf(err) != status {
			b.Fatalf("%s: %v, want exit status %d", command[0], err, status)
		}
		usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
		return cost{wall: time.Since(start), peak: usage.Maxrss << 10}
	}
}

// compare does two pieces of work in turns, so that both meet the same load, and reports the ratio of their times.
func compare(b *testing.B, ours, base func() cost) {
	b.Helper()
	ours()
	base()
	var oursTotal, baseTotal time.Duration
	var peak int64
	for b.Loop() {
		one := ours()
		oursTotal, peak = oursTotal+one.wall, max(peak, one.peak)
		baseTotal += base().wall
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(oursTotal.Seconds()*1000/float64(b.N), "ms")
	b.ReportMetric(baseTotal.Seconds()*1000/float64(b.N), "base-ms")
	b.ReportMetric(float64(oursTotal)/float64(baseTotal), "ratio")
	b.ReportMetric(float64(peak)/1e6, "peak-MB")
}

// build makes the command as it is released. The test binary is larger, and starts more slowly.
func build(b *testing.B) string {
	b.Helper()
	program := filepath.Join(b.TempDir(), "kubevet")
	cmd := exec.CommandContext(b.Context(), "go", "build", "-o", program, ".")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return program
}

// BenchmarkSpeed gives the figures of docs/performance.md. It needs conftest on the PATH.
func BenchmarkSpeed(b *testing.B) {
	kubevet := build(b)
	bench, err := filepath.Abs(filepath.Join(repository, "testdata", "bench"))
	must(b, err)
	check := func(b *testing.B, folder string, status int, paths ...string) func() cost {
		b.Helper()
		return process(b, folder, status, append([]string{kubevet, "check", "--kube-version=1.34"}, paths...)...)
	}
	conftest := func(b *testing.B, folder string, status int, paths ...string) func() cost {
		b.Helper()
		return process(b, folder, status, append([]string{"conftest", "test", "--policy", filepath.Join(bench, "policy")}, paths...)...)
	}

	b.Run("one file against conftest", func(b *testing.B) {
		folder := b.TempDir()
		write(b, read(b, bench, "kubeadm.yaml"), folder, "kubeadm.yaml")
		compare(b, check(b, folder, exitFindings, "kubeadm.yaml"), conftest(b, folder, 1, "kubeadm.yaml"))
	})
	b.Run("fleet", func(b *testing.B) {
		large, documents := writeFleet(b, 5000)
		small, _ := writeFleet(b, 500)
		b.Run("against conftest", func(b *testing.B) { compare(b, check(b, large, exitFindings), conftest(b, large, 0, documents...)) })
		b.Run("against a tenth", func(b *testing.B) { compare(b, check(b, large, exitFindings), check(b, small, exitFindings)) })
	})
	b.Run("unrelated files against reading them", func(b *testing.B) {
		folder, _ := writeFleet(b, 1)
		writeUnrelated(b, folder, 100_000)
		compare(b, check(b, folder, exitFindings), func() cost { return readFirstBlocks(b, folder) })
	})
	for _, shape := range growingFiles {
		b.Run("ten times the "+shape.parts, func(b *testing.B) {
			large, small := b.TempDir(), b.TempDir()
			write(b, shape.text(10*shape.count), large, shape.path)
			write(b, shape.text(shape.count), small, shape.path)
			compare(b, check(b, large, exitFindings), check(b, small, exitFindings))
		})
	}
}

func readFirstBlocks(b *testing.B, folder string) cost {
	b.Helper()
	start, block := time.Now(), make([]byte, 4096)
	must(b, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = file.Read(block)
		return err
	}))
	return cost{wall: time.Since(start)}
}

// numbered repeats a format for the numbers below count.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}
