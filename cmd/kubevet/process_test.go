//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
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
