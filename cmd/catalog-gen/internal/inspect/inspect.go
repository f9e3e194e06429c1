// Package inspect asks a running Kubernetes binary for its flags, gates, kinds and plugins. It
// stops the binary as it starts to parse its command line, when all of those are registered, and
// reads them from its memory. It must run inside the sandbox.
package inspect

import (
	"encoding/json"
	"path/filepath"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/goproc"
)

// The components, by the names of their binaries.
const (
	Kubelet           = "kubelet"
	KubeProxy         = "kube-proxy"
	APIServer         = "kube-apiserver"
	ControllerManager = "kube-controller-manager"
	Scheduler         = "kube-scheduler"
	Kubeadm           = "kubeadm"
)

// Components lists every component.
func Components() []string {
	return []string{Kubelet, KubeProxy, APIServer, ControllerManager, Scheduler, Kubeadm}
}

// Request says what to inspect.
type Request struct {
	Binary string
	Minor  int
	// NamesOnly leaves out all but flags and gates, which is enough to date their removal.
	NamesOnly bool
	// Commands asks kubeadm for its commands, and for nothing else.
	Commands bool
}

// Report is what one binary holds.
type Report struct {
	Flags    []Flag
	Gates    []Gate
	Kinds    []Kind
	Commands []Command
	// Names holds the members of name sets that no help text lists, by the catalog's name for the set.
	Names map[string][]string
	// Keys are those of etcd's configuration file, which has no kind.
	Keys Fields
}

// Run inspects a binary.
func Run(r Request) (Report, error) {
	if filepath.Base(r.Binary) == Etcd {
		return readEtcd(r.Binary)
	}
	if r.Commands {
		commands, err := readCommands(r.Binary)
		return Report{Commands: commands}, err
	}
	report, err := readRegistries(r)
	switch component := filepath.Base(r.Binary); {
	case err != nil || r.NamesOnly:
	case component == APIServer:
		report.Names = map[string][]string{}
		report.Names[APIGroupVersions], err = groupVersions(r.Binary)
	case component == ControllerManager && r.Minor <= LastGatedControllers:
		var all []string
		all, err = controllersWithGates(r.Binary)
		report.Names[Controllers] = append(report.Names[Controllers], all...)
	}
	return report, err
}

func readRegistries(r Request) (Report, error) {
	p, err := goproc.Start(r.Binary, "--no-such-flag")
	if err != nil {
		return Report{}, err
	}
	defer p.Close()
	component := filepath.Base(r.Binary)

	gates := watchGates(p, component)
	if r.NamesOnly {
		flags := runToFlags(p)
		return Report{Flags: readFlags(p, flags), Gates: gates(r.Minor)}, p.Err()
	}
	schemes := watchSchemes(p)
	names := watchNames(p, component)
	var config func() goproc.Value
	if component == Kubelet {
		config = watchArg(p, "/options.AddKubeletConfigFlags", 1, "*config.KubeletConfiguration")
	}
	flags := runToFlags(p)

	report := Report{Flags: readFlags(p, flags), Gates: gates(r.Minor), Names: names()}
	kinds := configKinds(p, component, schemes())
	for _, k := range kinds {
		report.Kinds = append(report.Kinds, k.describe(p))
	}
	if component == Kubelet {
		findKubeletFields(p, config(), kinds, flags, report.Flags)
	}
	return report, p.Err()
}

// watchArg gives, later, what a pointer argument pointed to when a function was last called.
func watchArg(p *goproc.Process, function string, arg int, pointerType string) func() goproc.Value {
	var address uint64
	p.Watch(p.Func(function), func() { address = p.Arg(arg) })
	return func() goproc.Value {
		if address == 0 {
			p.Failf("%s was not called", function)
		}
		return p.At(p.Type(pointerType).Elem(), address)
	}
}

// marshal encodes v with the program's own encoding/json, which knows its custom encoders.
func marshal(p *goproc.Process, v goproc.Value) json.RawMessage {
	result := p.Call(p.Func("encoding/json.Marshal"), 4, v.AsAny()...)
	if result[3] != 0 {
		p.Failf("a %s cannot be encoded", v.Type.Name)
	}
	return json.RawMessage(p.Text(result[0], result[1]))
}

func keys(m goproc.Value) []string {
	var names []string
	for _, entry := range m.Entries() {
		names = append(names, entry.Key.Text())
	}
	return names
}
