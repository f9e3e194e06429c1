// Package sandbox runs Kubernetes binaries under bubblewrap, with no network, no privileges and a
// throw-away root. Outside one, a kubelet or kube-proxy would change sysctls and firewall rules.
package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Paths inside the sandbox.
const (
	Binaries = "/kubernetes/bin"
	// Self is the running program.
	Self = "/catalog-gen"
	// Input is the file that holds a Command's Input.
	Input = "/input"
)

// deadline is generous, because no run is meant to meet it: each ends by itself.
const deadline = 2 * time.Minute

// isolation also tells old releases not to look for a cloud metadata service.
const isolation = `--unshare-all --die-with-parent --uid 65534 --gid 65534 --cap-drop ALL
	--clearenv --setenv PATH /usr/bin:/bin --setenv HOME /tmp --hostname node1
	--setenv AWS_EC2_METADATA_DISABLED true
	--ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --symlink usr/bin /bin
	--proc /proc --remount-ro /proc --dev /dev --tmpfs /tmp --tmpfs /run --tmpfs /var --tmpfs /etc --chdir /tmp`

// Sandbox runs the binaries of the release installed in a folder.
type Sandbox struct{ Folder string }

// Command is a program in the sandbox, its arguments and a file for it to read.
type Command struct {
	Path  string
	Args  []string
	Input string
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Failed         bool
}

// Has reports whether the release has a component.
func (s Sandbox) Has(component string) bool {
	_, err := os.Stat(filepath.Join(s.Folder, "bin", component))
	return err == nil
}

// Run runs a command to its end. That it fails is a result, not an error.
func (s Sandbox) Run(ctx context.Context, c Command) (Result, error) {
	self, err := os.Executable()
	if err != nil {
		return Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	mounts := []string{"--ro-bind", s.Folder, filepath.Dir(Binaries), "--ro-bind", self, Self, "--ro-bind-data", "0", Input}
	cmd := exec.CommandContext(ctx, "bwrap", slices.Concat(strings.Fields(isolation), mounts, []string{c.Path}, c.Args)...)
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Input), &stdout, &stderr
	err = cmd.Run()

	result := Result{Stdout: stdout.String(), Stderr: stderr.String(), Failed: err != nil}
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return result, fmt.Errorf("%s %s: %w", c.Path, strings.Join(c.Args, " "), ctx.Err())
	case err != nil && !exited:
		return result, fmt.Errorf("the sandbox needs bubblewrap: %w", err)
	case strings.HasPrefix(result.Stderr, "bwrap: "):
		return result, errors.New(strings.TrimSpace(result.Stderr))
	}
	return result, nil
}
