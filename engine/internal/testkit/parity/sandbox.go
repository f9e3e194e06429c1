package parity

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubevet/kubevet/engine/internal/catalog"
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

// Run is what a real binary did with a trial. With none of its Booleans, it ended with success.
type Run struct {
	// Failed says that it exited with a status other than 0, or showed that it will never do its job.
	Failed bool
	// Started says that it got as far as it can, and ran on.
	Started bool
	// Stalled says that it ran on, and did not show that it got that far.
	Stalled bool
	// Starved says that it ran out of time while it was kept waiting for a CPU. That is no verdict, and a Cache does not keep it.
	Starved bool `json:",omitempty"`
	// Complaint is the end of its log, without usage text, stack traces and progress.
	Complaint string
	// Log is all that it wrote. A Cache does not keep it.
	Log []string `json:"-"`
}

// Sandbox runs real binaries under bubblewrap.
type Sandbox struct {
	// Binaries is the folder that holds 1.N/bin/COMPONENT and etcd-3.N/bin/etcd.
	Binaries string
	// Fixtures is the folder that a binary sees, read-only, as /cwd. See WriteKeys, WriteMachine
	// and ServeRuntime.
	Fixtures string

	// inCluster makes the binaries share this process's network, which [ServeCluster] has found to be loopback alone.
	inCluster bool
}

// pastValidation is as far as a component gets with no server to talk to.
func pastValidation(c catalog.Component) goal {
	g := goal{linger: 2 * tick, patience: 10 * time.Second}
	switch c {
	case catalog.APIServer:
		g.reached, g.linger = signs("createTransport failed"), 3*tick
	case catalog.Scheduler:
		g.reached = signs("dial tcp|Starting Kubernetes Scheduler")
	case catalog.KubeProxy:
		g.reached = signs("dial tcp|Waiting for caches to sync")
	case catalog.Kubelet:
		g.reached = signs("Starting kubelet main sync loop")
	case catalog.Etcd:
		g.reached = signs("serving (insecure )?client")
	case catalog.Kubeadm:
		g.reached = never // It exits by itself.
	default:
		g.reached = signs("dial tcp")
	}
	return g
}

// Run starts the trial's component by itself, and kills it as soon as it is past validation.
func (s Sandbox) Run(ctx context.Context, t Trial) (Run, error) {
	root, err := newRoot(t)
	if err != nil {
		return Run{}, err
	}
	defer os.RemoveAll(root)
	return s.runIn(ctx, root, t, pastValidation(t.Component))
}

// newRoot makes the temporary folder that a binary sees as /etc.
func newRoot(t Trial) (string, error) {
	root, err := os.MkdirTemp("", "parity")
	if err != nil {
		return "", err
	}
	return root, errors.Join(
		writeFiles(root, map[string]string{"hosts": "127.0.0.1 localhost\n", "passwd": ""}),
		writeFiles(filepath.Join(root, filepath.Base(configDir)), t.Files))
}

func (s Sandbox) runIn(ctx context.Context, root string, t Trial, g goal) (Run, error) {
	p, err := startProcess(ctx, s.arguments(t, root))
	if err != nil {
		return Run{}, err
	}
	defer p.stop()
	run := p.watch(g)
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

func (s Sandbox) folder(release catalog.Release) string {
	if release.Product == catalog.EtcdProduct {
		return filepath.Join(s.Binaries, "etcd-"+release.String())
	}
	return filepath.Join(s.Binaries, release.String())
}

func (s Sandbox) arguments(t Trial, etc string) []string {
	args := strings.Fields(isolation + " " + thrift)
	if s.inCluster {
		args = append(args, "--share-net")
	}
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
		"--ro-bind", s.folder(t.Release), "/kubernetes",
		"--ro-bind", s.Fixtures, "/cwd", "--chdir", "/cwd",
		"/kubernetes/bin/"+string(t.Component))
	// The made-up machine has cgroup v1, as only a real file system passes for v2.
	if t.Component == catalog.Kubelet && t.Release.Minor >= 35 {
		args = append(args, "--fail-cgroupv1=false")
	}
	return append(args, t.Args...)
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
