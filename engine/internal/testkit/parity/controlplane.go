package parity

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

const (
	etcdArgs = `--data-dir=/etc/data --unsafe-no-fsync --logger=zap --cert-file=/cwd/tls.crt --key-file=/cwd/tls.key
		--listen-client-urls=https://127.0.0.1:2379 --advertise-client-urls=https://127.0.0.1:2379`
	apiServerArgs = `--tls-cert-file=/cwd/tls.crt --tls-private-key-file=/cwd/tls.key --client-ca-file=/cwd/tls.crt
		--etcd-servers=https://127.0.0.1:2379 --etcd-cafile=/cwd/tls.crt --authorization-mode=Node,RBAC
		--advertise-address=192.0.2.1 --service-cluster-ip-range=10.96.0.0/16 --service-account-issuer=https://127.0.0.1:6443
		--service-account-key-file=/cwd/tls.key --service-account-signing-key-file=/cwd/tls.key
		--disable-admission-plugins=ServiceAccount`
)

// controlPlane is an etcd, and for all trials but the API server's own an API server too.
type controlPlane struct {
	request
	api apiClient
	// bootstrapped is the /etc of an etcd on which an API server has started once, which makes later starts cheaper.
	bootstrapped string
	servers      []*process
	roots        []string
}

func (c *controlPlane) run(ctx context.Context, r request) (Run, error) {
	c.request = r
	for {
		run, err := c.prepare(ctx)
		if err != nil {
			return Run{}, err
		}
		if !run.Starved {
			break
		}
		c.stop()
	}
	t := c.Trial
	root, err := newRoot(t)
	if err != nil {
		return Run{}, err
	}
	defer os.RemoveAll(root)
	g := goal{hopeless: turnedAway, linger: 3 * tick, patience: 10 * time.Second, servers: c.servers}
	switch t.Component {
	case catalog.APIServer:
		return c.tryAPIServer(ctx, root)
	case catalog.Kubeadm:
		return c.tryKubeadm(ctx, root)
	case catalog.ControllerManager:
		// All controllers are built before the informers start, and each says when its caches are full.
		g.reached, g.linger = signs(slices.Repeat([]string{"caches are synced"}, 10)...), 8*tick
	case catalog.Scheduler:
		g.reached = signs("successfully acquired lease")
	case catalog.Kubelet:
		g.reached = signs("successfully registered node")
	default:
		// kube-proxy waits for its node, and gives up once it finds no firewall.
		if err := c.addNode(ctx); err != nil {
			return Run{}, err
		}
		g.reached = never
	}
	return c.Sandbox.runIn(ctx, root, t, g)
}

// prepare starts the servers that the trial needs, and removes what an earlier one has left in their way.
func (c *controlPlane) prepare(ctx context.Context) (run Run, err error) {
	if c.bootstrapped == "" {
		if c.api, err = newAPIClient(c.Sandbox.Fixtures); err != nil {
			return Run{}, err
		}
		if run, err := c.start(ctx, true); err != nil || run.Starved {
			return run, err
		}
		c.bootstrapped, c.roots = c.roots[0], c.roots[1:]
		c.stop()
	}
	if needsAPI := c.Trial.Component != catalog.APIServer; !needsAPI || len(c.servers) < 2 {
		c.stop()
		return c.start(ctx, needsAPI)
	}
	// Old releases hold their elections on Endpoints.
	for _, collection := range []string{"/apis/coordination.k8s.io/v1/namespaces/kube-system/leases", "/api/v1/namespaces/kube-system/endpoints", "/api/v1/nodes"} {
		if status, _ := c.api.call(ctx, http.MethodDelete, collection, ""); status != http.StatusOK {
			return Run{Starved: true}, ctx.Err()
		}
	}
	return Run{}, nil
}

func (c *controlPlane) start(ctx context.Context, withAPI bool) (Run, error) {
	etcd := Trial{Component: catalog.Etcd, Release: c.Etcd, Args: strings.Fields(etcdArgs)}
	run, err := c.startServer(ctx, etcd, pastValidation(catalog.Etcd).reached)
	if err != nil || run.Starved || !withAPI {
		return run, err
	}
	server := Trial{Component: catalog.APIServer, Release: c.Trial.Release, Args: strings.Fields(apiServerArgs)}
	return c.startServer(ctx, server, func([]string) bool { return c.api.unready(ctx) == "" })
}

func (c *controlPlane) startServer(ctx context.Context, t Trial, ready func([]string) bool) (Run, error) {
	root, err := newRoot(t)
	if err != nil {
		return Run{}, err
	}
	c.roots = append(c.roots, root)
	if t.Component == catalog.Etcd && c.bootstrapped != "" {
		if err := os.CopyFS(filepath.Join(root, "data"), os.DirFS(filepath.Join(c.bootstrapped, "data"))); err != nil {
			return Run{}, err
		}
	}
	p, err := startProcess(ctx, c.Sandbox.arguments(t, root))
	if err != nil {
		return Run{}, err
	}
	run := p.watch(goal{reached: ready, patience: time.Minute, servers: c.servers})
	if c.servers = append(c.servers, p); !run.Started && !run.Starved {
		return Run{}, fmt.Errorf("%s %s does not start: %s", t.Component, t.Release, run.Complaint)
	}
	return run, nil
}

// tryAPIServer waits until the server says that it is ready, which it does once its post-start hooks are done.
func (c *controlPlane) tryAPIServer(ctx context.Context, root string) (Run, error) {
	var unready string
	ready := func([]string) bool {
		unready = c.api.unready(ctx)
		return unready == ""
	}
	run, err := c.Sandbox.runIn(ctx, root, c.Trial, goal{reached: ready, linger: 2 * tick, patience: 20 * time.Second, servers: c.servers})
	if run.Stalled {
		run = Run{Failed: true, Complaint: run.Complaint + "\nnever ready: " + unready}
	}
	return run, err
}

// tryKubeadm runs the trial and its other commands, and has the API server validate the static pods
// that they wrote, which it does as a kubelet would.
func (c *controlPlane) tryKubeadm(ctx context.Context, root string) (Run, error) {
	if err := c.addNode(ctx); err != nil {
		return Run{}, err
	}
	dir := filepath.Join(root, filepath.Base(configDir))
	if err := writeFiles(dir, map[string]string{"admin.conf": c.Trial.Files["kubeconfig.yaml"]}); err != nil {
		return Run{}, err
	}
	trials := []Trial{c.Trial}
	for _, command := range c.Trial.Then {
		other := c.Trial
		other.Args = strings.Fields(command)
		trials = append(trials, other)
	}
	var run Run
	for _, t := range trials {
		var err error
		run, err = c.Sandbox.runIn(ctx, root, t, goal{reached: never, patience: 5 * time.Second, servers: c.servers})
		if err != nil || run.Verdict() == Refused {
			return run, err
		}
	}
	manifests, _ := filepath.Glob(filepath.Join(dir, "manifests", "*.yaml"))
	for _, name := range manifests {
		pod, err := os.ReadFile(name)
		if err != nil {
			return Run{}, err
		}
		status, body := c.api.call(ctx, http.MethodPost, "/api/v1/namespaces/kube-system/pods?dryRun=All", string(pod))
		if status == http.StatusUnprocessableEntity {
			return Run{Failed: true, Complaint: body}, nil
		}
	}
	return run, nil
}

func (c *controlPlane) addNode(ctx context.Context) error {
	const node = `{"metadata": {"name": "node1", "labels": {"kubernetes.io/hostname": "node1"}},
		"status": {"addresses": [{"type": "InternalIP", "address": "192.0.2.2"}]}}`
	if status, body := c.api.call(ctx, http.MethodPost, "/api/v1/nodes", node); status != http.StatusCreated {
		return errors.New("no node: " + body)
	}
	return nil
}

func (c *controlPlane) stop() {
	for _, p := range slices.Backward(c.servers) {
		p.stop()
	}
	for _, root := range c.roots {
		os.RemoveAll(root)
	}
	c.servers, c.roots = nil, nil
}

func (c *controlPlane) close() {
	c.stop()
	os.RemoveAll(c.bootstrapped)
}
