package measure

import (
	"context"
	"path"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
)

// runner runs the components of one release. It keeps the first failure of the sandbox itself.
type runner struct {
	ctx   context.Context
	box   sandbox.Sandbox
	minor int
	err   error
}

func (r *runner) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *runner) command(c sandbox.Command) sandbox.Result {
	if r.err != nil {
		return sandbox.Result{Failed: true}
	}
	result, err := r.box.Run(r.ctx, c)
	r.fail(err)
	return result
}

// run runs a component, which can read input at sandbox.Input.
func (r *runner) run(component, input string, args ...string) sandbox.Result {
	return r.command(sandbox.Command{Path: path.Join(sandbox.Binaries, component), Args: args, Input: input})
}

// validate has a component judge its arguments, and exit soon after, with or without success.
func (r *runner) validate(component, input string, args ...string) sandbox.Result {
	first := exitArgs(component)
	if component == inspect.Kubelet && r.minor >= firstWithoutCgroupV1 {
		first = append(first, "--fail-cgroupv1=false")
	}
	return r.run(component, input, append(first, args...)...)
}

// firstWithoutCgroupV1 is when the kubelet began to refuse a host without cgroup v2, which the sandbox is.
const firstWithoutCgroupV1 = 35

// exitArgs spares a component what is slow: making a certificate, and waiting for its peers.
func exitArgs(component string) []string {
	const writeConfig, noServing = "--write-config-to=/dev/stdout", "--secure-port=0"
	switch component {
	case inspect.Kubelet:
		// 1.26 judges nothing else without an endpoint.
		return []string{"--tls-cert-file=/missing", "--tls-private-key-file=/missing", "--lock-file=/missing/lock", "--container-runtime-endpoint=unix:///missing"}
	case inspect.KubeProxy:
		return []string{writeConfig}
	case inspect.Scheduler:
		// It wants the address of an API server, though it exits before it calls one.
		return []string{writeConfig, noServing, "--master=http://localhost"}
	case inspect.APIServer:
		return []string{noServing, "--advertise-address=192.0.2.1"}
	case inspect.Kubeadm:
		return []string{"config", "images", "list"}
	default:
		return []string{noServing}
	}
}
