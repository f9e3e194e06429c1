package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// needs skips a test against real programs, unless they are asked for.
func needs(t *testing.T, programs ...string) {
	t.Helper()
	if os.Getenv("KUBEVET_ORACLES") != "1" {
		t.Skipf("set KUBEVET_ORACLES=1 to test with %s", strings.Join(programs, ", "))
	}
	for _, program := range programs {
		_, err := exec.LookPath(program)
		must(t, err)
	}
}

func absoluteRepository(t *testing.T) string {
	t.Helper()
	path, err := filepath.Abs(repository)
	must(t, err)
	return path
}

// documented returns the block of a page that starts with a file's name as a comment.
func documented(t *testing.T, page, name string) string {
	t.Helper()
	_, rest, found := strings.Cut(read(t, repository, page), "\n# "+name+"\n")
	if !found {
		t.Fatalf("%s does not show %s", page, name)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

// TestPreCommit installs the hook, as of the last commit, with the README's configuration.
func TestPreCommit(t *testing.T) {
	needs(t, "pre-commit", "git", "go")
	// pre-commit builds in a GOPATH of its own, and would download every module again.
	t.Setenv("GOMODCACHE", strings.TrimSpace(execute(t, ".", 0, "go", "env", "GOMODCACHE")))
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	folder := t.TempDir()
	git := func(status int, args ...string) string {
		return execute(t, folder, status, append([]string{"git", "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	}
	commit := func(status int, want string) {
		t.Helper()
		git(0, "add", "--all")
		if output := git(status, "commit", "--message", "Change"); strings.Count(output, "Checked ") != 1 || !strings.Contains(output, want) {
			t.Fatalf("want one run that says %q, got\n%s", want, output)
		}
	}
	config := documented(t, "README.md", ".pre-commit-config.yaml")
	head := strings.TrimSpace(execute(t, repository, 0, "git", "rev-parse", "HEAD"))
	write(t, strings.NewReplacer("/path/to/kubevet", "file://"+absoluteRepository(t), "COMMIT", head).Replace(config), folder, ".pre-commit-config.yaml")
	git(0, "init")
	execute(t, folder, 0, "pre-commit", "install")

	const (
		unit   = "etc/systemd/system/kube-proxy.service"
		dropIn = unit + ".d/10-mend.conf"
		start  = "ExecStart=/usr/bin/kube-proxy --kubeconfig=/etc/kubernetes/proxy.conf"
	)
	write(t, "[Service]\n"+start+" --udp-timeout=1s\n", folder, unit)
	commit(1, "[removed-flag]")
	write(t, "[Service]\nExecStart=\n"+start+"\n", folder, dropIn)
	commit(0, "Passed")
	// This commit only deletes a file, and the fault is in one that it leaves alone.
	must(t, os.Remove(filepath.Join(folder, dropIn)))
	commit(1, unit+":2:")
}

func TestWorkflows(t *testing.T) {
	needs(t, "actionlint")
	execute(t, repository, 0, "actionlint")

	folder := t.TempDir()
	write(t, "", folder, ".git", "HEAD") // by which actionlint finds a local action
	write(t, read(t, repository, "action.yml"), folder, "action.yml")
	const name = ".github/workflows/kubevet.yml"
	write(t, strings.ReplaceAll(documented(t, "docs/ci.md", name), "OWNER/kubevet@COMMIT", "./"), folder, name)
	execute(t, folder, 0, "actionlint")
}

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			Name, Run string
			Env       map[string]string
		}
	}
}

func readAction(t *testing.T) action {
	t.Helper()
	var a action
	must(t, yaml.Unmarshal([]byte(read(t, repository, "action.yml")), &a))
	return a
}

// runStep runs a step of the action as a runner would, in a workspace.
func (a action) runStep(t *testing.T, name, workspace string, status int, inputs map[string]string) string {
	t.Helper()
	var expressions []string
	for input, spec := range a.Inputs {
		value, given := inputs[input]
		if !given {
			value = spec.Default
		}
		expressions = append(expressions, "${{ inputs."+input+" }}", value)
	}
	for _, step := range a.Runs.Steps {
		if step.Name == name {
			for variable, value := range step.Env {
				t.Setenv(variable, strings.NewReplacer(expressions...).Replace(value))
			}
			return execute(t, workspace, status, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		}
	}
	t.Fatalf("the action has no step %q", name)
	return ""
}

func TestActionScriptsHoldNoExpression(t *testing.T) {
	for _, step := range readAction(t).Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("the step %q must take its inputs from the environment", step.Name)
		}
	}
}

func TestAction(t *testing.T) {
	needs(t, "bash", "go")
	a := readAction(t)
	t.Setenv("GITHUB_ACTION_PATH", absoluteRepository(t))
	t.Setenv("RUNNER_TEMP", t.TempDir())
	a.runStep(t, "Build kubevet", t.TempDir(), 0, nil)
	for name, c := range map[string]struct {
		inputs      map[string]string
		status      int
		log, report string
	}{
		"the gate fails":   {nil, exitFindings, "::error file=kubeadm.yaml,line=5,", "kubevet.sarif"},
		"the gate is open": {map[string]string{"fail-on": "never", "sarif-file": "a b/c.sarif"}, exitClean, "::error ", "a b/c.sarif"},
		"lines":            {map[string]string{"paths": "nodes\n\nkubeadm.yaml\n", "args": "--exclude=nodes/\n"}, exitFindings, " in 1 file: ", "kubevet.sarif"},
		"a checked file":   {map[string]string{"sarif-file": "kubeadm.yaml"}, exitFailure, "it was left as it is", ""},
		"inputs stay text": {map[string]string{"paths": "$(echo .); true"}, exitFailure, "kubevet: $(echo .); true: ", ""},
	} {
		t.Run(name, func(t *testing.T) {
			workspace, outputs := example(t), filepath.Join(t.TempDir(), "outputs")
			write(t, "stale", workspace, "kubevet.sarif")
			write(t, "", outputs)
			t.Setenv("GITHUB_OUTPUT", outputs)
			if log := a.runStep(t, "Check", workspace, c.status, c.inputs); !strings.Contains(log, c.log) {
				t.Errorf("the log lacks %q:\n%s", c.log, log)
			}
			report := strings.TrimPrefix(strings.TrimSpace(read(t, outputs)), "sarif-file=")
			if report != c.report || report != "" && !strings.Contains(read(t, workspace, report), `"ruleId": "removed-flag"`) {
				t.Errorf("the output is %q, want %q with the findings in it", report, c.report)
			}
		})
	}
}

// TestSARIFMultitool reads the validator's output, since it exits with 0 whatever it finds.
func TestSARIFMultitool(t *testing.T) {
	needs(t, "sarif-multitool")
	folder := example(t)
	execute(t, folder, exitFindings, "kubevet", "check", "--profile", "cis", "--output", "sarif=out.sarif")
	for _, kind := range []string{"Sarif", "Ghas"} {
		output := execute(t, folder, 0, "sarif-multitool", "validate", "out.sarif", "--rule-kind", kind)
		if strings.Contains(output, ": error ") || !strings.Contains(output, "1 files scanned") {
			t.Error(output)
		}
	}
}
