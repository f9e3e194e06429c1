package report

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine"
)

func TestPatchShowsNoSecret(t *testing.T) {
	const header, change = "--- a/etc/default/kubelet\n+++ b/etc/default/kubelet\n", "-KUBELET_EXTRA_ARGS=--v=2 --network-plugin=cni\n+KUBELET_EXTRA_ARGS=--v=2\n"
	const faulty = "KUBELET_EXTRA_ARGS=--v=2 --network-plugin=cni\n"
	for name, c := range map[string]struct{ content, patch, notFixed string }{
		"above":    {"A=1\nDB_PW=plum\nB=2\n" + faulty, header + "@@ -3,2 +3,2 @@\n B=2\n" + change, ""},
		"below":    {"A=1\nB=2\n" + faulty + "C=3\nDB_PW=plum\n", header + "@@ -2,3 +2,3 @@\n B=2\n" + change + " C=3\n", ""},
		"next":     {"A=1\n" + faulty + "DB_PW=plum\n", noContext + header + "@@ -2 +2 @@\n" + change, ""},
		"doubtful": {"STORE=plum\n" + faulty + "NODE=one\nOTHER=pear\n", header + "@@ -2,2 +2,2 @@\n" + change + " NODE=one\n", ""},
		"same":     {"KUBELET_EXTRA_ARGS=--network-plugin=cni --token=plum\n", "", "a patch would show a secret"},
	} {
		tree := fstest.MapFS{"etc/default/kubelet": {Data: []byte(c.content)}}
		fixes, err := engine.Fix(t.Context(), tree, engine.Options{KubeVersion: "1.34", ForPatch: true}, false)
		if err != nil {
			t.Fatal(err)
		}
		var patch, left strings.Builder
		if err := Patch(&patch, fixes.Files, Options{}); err != nil || patch.String() != c.patch {
			t.Errorf("%s: got %v and\n%swant\n%s", name, err, &patch, c.patch)
		}
		if err := NotFixed(&left, fixes, Options{}); err != nil || !strings.Contains(left.String(), c.notFixed) {
			t.Errorf("%s: got %v and %q, want %q", name, err, &left, c.notFixed)
		}
	}
}

// TestPatchApplies gives the real programs, where they are installed, patches whose context is cut at random.
func TestPatchApplies(t *testing.T) {
	for _, program := range [][]string{{"git", "apply"}, {"patch", "-p1", "--fuzz=0"}} {
		t.Run(program[0], func(t *testing.T) {
			if _, err := exec.LookPath(program[0]); err != nil {
				t.Skip(err)
			}
			for seed := range uint64(60) {
				file := randomChange(rand.New(rand.NewPCG(seed, 0)))
				var patch strings.Builder
				if err := Patch(&patch, []engine.FixedFile{file}, Options{}); err != nil || strings.Contains(patch.String(), "password") {
					t.Fatalf("seed %d: got %v and\n%s", seed, err, &patch)
				}
				if got := applied(t, program, file, patch.String()); got != string(file.New) {
					t.Fatalf("seed %d: got\n%s\nwant\n%s\nfrom\n%s", seed, got, file.New, &patch)
				}
			}
		})
	}
}

func randomChange(random *rand.Rand) engine.FixedFile {
	file := engine.FixedFile{Path: "f"}
	sure := random.IntN(20) + 1
	for number := 1; number <= 20; number++ {
		line := fmt.Sprintln("line", number)
		fixed := line
		switch kind := random.IntN(16); {
		case number == sure || kind == 0:
			fixed = "changed " + line
		case kind == 1:
			fixed = ""
		case kind == 2:
			fixed = line + "added " + line
		case kind < 5:
			line, fixed = "password "+line, "password "+line
			file.SecretLines = append(file.SecretLines, number)
		case kind == 5:
			file.DoubtfulLines = append(file.DoubtfulLines, number)
		}
		file.Old, file.New = append(file.Old, line...), append(file.New, fixed...)
	}
	return file
}

func applied(t *testing.T, program []string, file engine.FixedFile, patch string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program[0], program[1:]...)
	if program[0] == "git" && strings.HasPrefix(patch, noContext) {
		cmd.Args = append(cmd.Args, "--unidiff-zero")
	}
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(patch)
	name := filepath.Join(cmd.Dir, file.Path)
	if err := os.WriteFile(name, file.Old, 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%s", err, output, patch)
	}
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
