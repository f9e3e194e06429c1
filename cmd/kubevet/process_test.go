//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestClosedOutputKeepsStatusAndFiles(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	defer writer.Close()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "kubevet", "check", "--output", "sarif=out.sarif")
	cmd.Dir, cmd.Stdout, cmd.Stderr = example(t), writer, &stderr
	if err := cmd.Run(); statusOf(err) != exitFindings || stderr.Len() > 0 {
		t.Errorf("got %v and %q, want exit status 1 and silence", err, &stderr)
	}
	if !strings.Contains(read(t, cmd.Dir, "out.sarif"), "removed-flag") {
		t.Error("the SARIF report lacks the findings")
	}
}

func TestInterrupt(t *testing.T) {
	t.Parallel()
	folder := example(t)
	pipe := filepath.Join(t.TempDir(), "vars.yaml")
	must(t, syscall.Mkfifo(pipe, 0o600))
	var output bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "kubevet", "check", "--vars", pipe, "--output", "sarif=out.sarif")
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, &output, &output
	must(t, cmd.Start())
	// The pipe opens once kubevet is under way, and then holds it up.
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	must(t, err)
	defer writer.Close()
	must(t, cmd.Process.Signal(os.Interrupt))
	if err := cmd.Wait(); statusOf(err) != exitSignal+int(syscall.SIGINT) || output.Len() > 0 {
		t.Errorf("got %v and %q, want exit status 130 and silence", err, &output)
	}
	if _, err := os.Stat(filepath.Join(folder, "out.sarif")); err == nil {
		t.Error("an interrupted run left a report")
	}
}

// fleet writes nodes whose units --fix has to change.
func fleet(t *testing.T, nodes int) string {
	t.Helper()
	folder := t.TempDir()
	for n := range nodes {
		write(t, fmt.Sprintf("[Service]\nExecStart=/usr/bin/kubelet --kubeconfig=/k --hostname-override=n%d --network-plugin=cni\n", n),
			folder, fmt.Sprintf("n%03d", n), "kubelet.service")
	}
	return folder
}

func TestSignalLeavesNoDrafts(t *testing.T) {
	t.Parallel()
	const nodes = 100
	for _, ending := range []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM} {
		t.Run(ending.String(), func(t *testing.T) {
			if signal.Ignored(syscall.SIGHUP) && ending == syscall.SIGHUP {
				t.Skip("kubevet would ignore the signal, as this process does")
			}
			folder := fleet(t, nodes)
			cmd := exec.CommandContext(t.Context(), "kubevet", "check", "--fix", "--kube-version", "1.34")
			cmd.Dir = folder
			must(t, cmd.Start())
			ended := make(chan error, 1)
			go func() { ended <- cmd.Wait() }()
			for len(ended) == 0 {
				if entries, _ := os.ReadDir(filepath.Join(folder, "n000")); len(entries) > 1 {
					break
				}
			}
			// A second signal ends the wait for the run, but not that for its drafts. Both fail if the run is over.
			_, _ = cmd.Process.Signal(ending), cmd.Process.Signal(syscall.SIGTERM)
			<-ended
			if files, _ := filepath.Glob(filepath.Join(folder, "*", "*")); len(files) != nodes {
				t.Errorf("there are %d files, and there were %d", len(files), nodes)
			}
			mended := 0
			for n := range nodes {
				if !strings.Contains(read(t, folder, fmt.Sprintf("n%03d", n), "kubelet.service"), "network-plugin") {
					mended++
				}
			}
			if mended != 0 && mended != nodes {
				t.Errorf("%d of %d files were changed, want all or none", mended, nodes)
			}
		})
	}
}

// A limit on the size of files stands for a full disk.
func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--write-baseline", "--output"} {
		folder := example(t)
		execute(t, folder, exitClean, "kubevet", "check", "--fail-on", "never", flag, "out")
		before := read(t, folder, "out")
		execute(t, folder, exitFailure, "sh", "-c", "ulimit -f 1; exec kubevet check "+flag+" out")
		if drafts, _ := filepath.Glob(filepath.Join(folder, ".kubevet-*")); read(t, folder, "out") != before || drafts != nil {
			t.Errorf("%s: the old file is damaged, or a draft is left: %v", flag, drafts)
		}
	}
}

func TestOutputToStreams(t *testing.T) {
	t.Parallel()
	folder, log := example(t), filepath.Join(t.TempDir(), "log")
	write(t, "earlier\n", log)
	execute(t, folder, exitFindings, "sh", "-c", `kubevet check --output json=/dev/stdout --output /dev/null >>"$0"`, log)
	if got := read(t, log); !strings.HasPrefix(got, "earlier\n{") || !strings.HasSuffix(got, "}\n") {
		t.Errorf("the log holds %q, want its earlier line and the report", got)
	}
}
