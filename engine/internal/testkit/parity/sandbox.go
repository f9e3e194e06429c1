package parity

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

const (
	// patience is how long a binary may run without a sign that it is past validation.
	patience = 40 * time.Second
	// linger lets a check that races with that sign still end the process.
	linger        = 250 * time.Millisecond
	patientLinger = 5 * time.Second
)

// isolation gives a binary no network, no privileges and a throw-away root. Started on the host, a
// kubelet or kube-proxy would change sysctls and firewall rules. Old kubelets would also ask the
// cloud's metadata service for credentials.
const isolation = `--unshare-all --die-with-parent --uid 65534 --gid 65534 --cap-drop ALL
	--clearenv --setenv PATH /usr/bin:/bin --setenv HOME /tmp --hostname node1
	--setenv AWS_EC2_METADATA_DISABLED true
	--ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --symlink usr/bin /bin
	--dev /dev --tmpfs /tmp --tmpfs /run --tmpfs /var --tmpfs /etc`

// thrift makes a short-lived Go program cheaper to start, and changes nothing that it decides.
const thrift = "--setenv GOGC 800 --setenv GOMAXPROCS 1"

// Run is what a real binary did with a trial.
type Run struct {
	// Failed says that it exited by itself, with a status other than 0.
	Failed bool
	// Stalled says that it neither exited nor showed that it was past validation.
	Stalled bool
	// Complaint is the end of its log, without usage text, stack traces and progress.
	Complaint string
	// Log is all that it wrote. A Cache does not keep it.
	Log []string `json:"-"`
}

// Sandbox runs real binaries under bubblewrap.
type Sandbox struct {
	// Binaries is the folder that holds MINOR/bin/COMPONENT.
	Binaries string
	// Fixtures is the folder that a binary sees, read-only, as /cwd. See WriteKeys, WriteMachine
	// and ServeRuntime.
	Fixtures string
}

// Run starts the trial's component, and kills it as soon as it is past validation.
func (s Sandbox) Run(ctx context.Context, t Trial) (Run, error) {
	etc, err := os.MkdirTemp("", "parity")
	if err != nil {
		return Run{}, err
	}
	defer os.RemoveAll(etc)
	if err := writeFiles(filepath.Join(etc, filepath.Base(configDir)), t.Files); err != nil {
		return Run{}, err
	}
	running, kill := context.WithTimeout(ctx, patience)
	defer kill()
	cmd := exec.CommandContext(running, "bwrap", s.arguments(t, etc)...)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return Run{}, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return Run{}, err
	}
	wait := linger
	if t.Patient {
		wait = patientLinger
	}
	log := follow(output, startedSigns(t.Component), func() { time.AfterFunc(wait, kill) })
	_ = cmd.Wait() // ProcessState tells all that matters.
	run := Run{
		Failed:    cmd.ProcessState.ExitCode() > 0,
		Stalled:   errors.Is(running.Err(), context.DeadlineExceeded),
		Complaint: complaint(log),
		Log:       log,
	}
	if strings.HasPrefix(run.Complaint, "bwrap:") {
		return Run{}, errors.New(run.Complaint)
	}
	return run, ctx.Err()
}

// Script runs a shell script that finds a minor's binaries in /kubernetes/bin, and returns what it prints.
func (s Sandbox) Script(ctx context.Context, minor catalog.Minor, script string) (string, error) {
	args := append(strings.Fields(isolation+" "+thrift), "--proc", "/proc", "--remount-ro", "/proc",
		"--ro-bind", filepath.Join(s.Binaries, minor.String()), "/kubernetes", "--ro-bind", s.Fixtures, "/cwd", "--chdir", "/cwd", "/bin/sh", "-c", script)
	output, err := exec.CommandContext(ctx, "bwrap", args...).Output()
	return string(output), err
}

func (s Sandbox) binary(t Trial) string {
	return filepath.Join(s.Binaries, t.Minor.String(), "bin", string(t.Component))
}

func (s Sandbox) arguments(t Trial, etc string) []string {
	args := strings.Fields(isolation + " " + thrift)
	for name, value := range t.Env {
		args = append(args, "--setenv", name, value)
	}
	if t.Component == catalog.Kubelet {
		// It makes many of its checks only once it has found CPUs, memory and cgroups.
		for _, name := range []string{"/proc", "/sys", "/dev/kmsg"} {
			args = append(args, "--ro-bind", filepath.Join(s.Fixtures, name), name)
		}
	} else {
		args = append(args, "--proc", "/proc", "--remount-ro", "/proc")
	}
	args = append(args,
		"--bind", etc, "/etc",
		"--ro-bind", filepath.Join(s.Binaries, t.Minor.String()), "/kubernetes",
		"--ro-bind", s.Fixtures, "/cwd", "--chdir", "/cwd",
		"/kubernetes/bin/"+string(t.Component))
	return append(args, t.Args...)
}

// follow reads a log to its end, and calls started once it has shown each of the signs in turn.
func follow(output io.Reader, signs []string, started func()) []string {
	var log []string
	reader := bufio.NewReader(output)
	for {
		line, err := reader.ReadString('\n')
		log = append(log, strings.TrimSuffix(line, "\n"))
		if len(signs) > 0 && strings.Contains(line, signs[0]) {
			if signs = signs[1:]; len(signs) == 0 {
				started()
			}
		}
		if err != nil {
			return log
		}
	}
}

func writeFiles(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
