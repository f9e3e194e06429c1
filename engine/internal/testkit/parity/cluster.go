package parity

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// clusterVariable tells a copy of this program that it is to serve a cluster.
const clusterVariable = "KUBEVET_PARITY_CLUSTER"

// privateNetwork gives that copy a loopback interface of its own, no other, and no privileges. The
// binaries that it starts share that interface, each in a sandbox as ever.
var privateNetwork = []string{
	"--unshare-user", "--unshare-net", "--die-with-parent", "--uid", "65534", "--gid", "65534", "--cap-drop", "ALL",
	"--dev-bind", "/", "/", "--setenv", clusterVariable, "1",
}

// request asks for a run of a trial among servers.
type request struct {
	Sandbox Sandbox
	// Etcd is the release that stores the API server's objects.
	Etcd  catalog.Release
	Trial Trial
}

type reply struct {
	Run   Run
	Error string
}

// cluster runs one trial at a time, in a copy of this program that it starts for the first.
type cluster struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

func (c *cluster) open(ctx context.Context) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "bwrap", append(privateNetwork, program)...)
	cmd.Stderr = os.Stderr
	if c.requests, err = cmd.StdinPipe(); err != nil {
		return err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	c.cmd, c.replies = cmd, json.NewDecoder(output)
	return cmd.Start()
}

func (c *cluster) run(ctx context.Context, r request) (Run, error) {
	if c.cmd == nil {
		if err := c.open(ctx); err != nil {
			return Run{}, err
		}
	}
	var answer reply
	if err := errors.Join(json.NewEncoder(c.requests).Encode(r), c.replies.Decode(&answer)); err != nil {
		return Run{}, fmt.Errorf("the cluster is gone: %w", err)
	}
	if answer.Error != "" {
		return Run{}, fmt.Errorf("%s: %s", r.Trial, answer.Error)
	}
	return answer.Run, nil
}

func (c *cluster) close() error {
	if c.cmd == nil {
		return nil
	}
	return errors.Join(c.requests.Close(), c.cmd.Wait())
}

// ServeCluster must be the first call of a program that sweeps. In a copy that a [Sweep] has started it
// answers requests and exits. Otherwise it does nothing.
func ServeCluster() {
	if os.Getenv(clusterVariable) == "" {
		return
	}
	if err := serve(context.Background(), json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(ctx context.Context, requests *json.Decoder, replies *json.Encoder) error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("a cluster may have no network but loopback, and here is %s", i.Name)
		}
	}
	var plane controlPlane
	defer plane.close()
	for requests.More() {
		var r request
		if err := requests.Decode(&r); err != nil {
			return err
		}
		r.Sandbox.inCluster = true
		var answer reply
		if answer.Run, err = plane.run(ctx, r); err != nil {
			answer.Error = err.Error()
		}
		if err := replies.Encode(answer); err != nil {
			return err
		}
	}
	return nil
}
