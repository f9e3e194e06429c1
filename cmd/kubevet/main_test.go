package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"
)

const repository = "../.."

var update = flag.Bool("update", false, "write the present output to golden files, scripts and docs")

// TestMain puts the test binary on the PATH as kubevet.
func TestMain(m *testing.M) {
	version = "v0.0.0-test"
	testscript.Main(m, map[string]func(){"kubevet": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(repository, "testdata", "scripts"),
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is the script command "exits STATUS PROGRAM ARG...".
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARG...")
	}
	if got := strconv.Itoa(statusOf(ts.Exec(args[1], args[2:]...))); got != args[0] {
		ts.Fatalf("the exit status is %s, want %s", got, args[0])
	}
}

// statusOf gives -1 for a program that did not start, or was killed.
func statusOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// execute runs a program in a folder, and gives all that it wrote.
func execute(t *testing.T, folder string, status int, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	if statusOf(err) != status {
		t.Fatalf("%s: %v, want exit status %d\n%s", strings.Join(command, " "), err, status, output)
	}
	return string(output)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func read(tb testing.TB, path ...string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(tb, err)
	return string(data)
}

func write(tb testing.TB, content string, path ...string) {
	tb.Helper()
	name := filepath.Join(path...)
	must(tb, os.MkdirAll(filepath.Dir(name), 0o777))
	must(tb, os.WriteFile(name, []byte(content), 0o666))
}

// example copies the example repository to where no git work tree is around it.
func example(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS(filepath.Join(repository, "testdata", "example"))))
	return folder
}

// golden compares a text with a file of the repository, or with -update writes it there.
func golden(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		write(t, got, repository, name)
	} else if changes := diff.Diff(name, []byte(read(t, repository, name)), "now", []byte(got)); changes != nil {
		t.Errorf("%s is out of date; if the change is meant, run go test ./cmd/kubevet -update\n%s", name, changes)
	}
}

func TestGolden(t *testing.T) {
	for name, c := range map[string]struct {
		status  int
		command string
	}{
		"check.txt":         {exitFindings, "check"},
		"check.json":        {exitFindings, "check --format json"},
		"check.sarif":       {exitFindings, "check --format sarif"},
		"check.github.txt":  {exitFindings, "check --format github"},
		"check.gitlab.json": {exitFindings, "check --format gitlab"},
		"show.txt":          {exitClean, "show --no-defaults"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder, report := example(t), filepath.Join(t.TempDir(), name)
			execute(t, folder, c.status, append(strings.Fields("kubevet "+c.command), "--output", report)...)
			golden(t, filepath.Join("testdata", "golden", name), read(t, report))
		})
	}
}
