package inspect

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/goproc"
)

// The name sets of a Report.
const (
	APIGroupVersions = "api-group-versions"
	CloudProviders   = "cloud-providers"
	Controllers      = "controllers"
	SchedulerPlugins = "scheduler-plugins"
)

// watchNames prepares to read the component's name sets, and reads them later.
func watchNames(p *goproc.Process, component string) func() map[string][]string {
	var providers []string
	if component == ControllerManager {
		// A release without providers has no such function.
		for _, register := range p.Funcs("k8s.io/cloud-provider.RegisterCloudProvider") {
			p.Watch(register, func() { providers = append(providers, p.Text(p.Arg(0), p.Arg(1))) })
		}
	}
	return func() map[string][]string {
		switch component {
		case ControllerManager:
			return map[string][]string{CloudProviders: providers, Controllers: controllerAliases(p)}
		case Scheduler:
			return map[string][]string{SchedulerPlugins: schedulerPlugins(p)}
		default:
			return nil
		}
	}
}

// controllerAliases gives the older names that --controllers still takes, from 1.28 on.
func controllerAliases(p *goproc.Process) []string {
	var aliases []string
	for _, name := range []string{"app.ControllerAliases", "names.KCMControllerAliases"} {
		for _, list := range p.Funcs("kube-controller-manager/" + name) {
			aliases = append(aliases, keys(p.Hold(p.Type("map[string]string"), p.Call(list, 1)...))...)
		}
	}
	return aliases
}

// LastGatedControllers is the last minor that knows a controller's name only while its gate is on.
const LastGatedControllers = 28

// AllAlphaGates is the argument that makes such a minor know every controller.
const AllAlphaGates = "--feature-gates=AllAlpha=true"

// controllersWithGates gives the names that a controller manager checks --controllers against once all its gates are on.
func controllersWithGates(binary string) ([]string, error) {
	p, err := goproc.Start(binary, AllAlphaGates, "--secure-port=0")
	if err != nil {
		return nil, err
	}
	defer p.Close()
	p.RunTo(p.Func("/options.(*GenericControllerManagerConfigurationOptions).Validate"))
	var names []string
	for _, name := range p.Slice(p.Type("*string").Elem(), p.Arg(1), p.Arg(2)) {
		names = append(names, name.Text())
	}
	return names, p.Err()
}

func schedulerPlugins(p *goproc.Process) []string {
	var registry []uint64
	if older := p.Funcs("framework/plugins.NewDefaultRegistry"); len(older) > 0 {
		registry = p.Call(older[0], 1, p.New(p.Type("*plugins.RegistryArgs").Elem()).Address())
	} else {
		registry = p.Call(p.Func("framework/plugins.NewInTreeRegistry"), 1)
	}
	// The registry's type has moved between packages; the scheduler's options always hold one.
	options := p.At(p.Type("*scheduler.schedulerOptions").Elem(), 0)
	return keys(p.Hold(options.Field("frameworkOutOfTreeRegistry").Type, registry...))
}

// groupVersions gives the group versions that an API server checks --runtime-config against.
func groupVersions(binary string) ([]string, error) {
	// With these it needs neither a network interface nor a certificate to reach its validation.
	p, err := goproc.Start(binary, "--advertise-address=192.0.2.1", "--secure-port=0")
	if err != nil {
		return nil, err
	}
	defer p.Close()
	p.RunTo(p.Func("server/options.(*APIEnablementOptions).Validate"))
	// Its argument is a slice of interfaces, in each of which the second word points to a scheme.
	words := p.Slice(p.Type("*runtime.Scheme"), p.Arg(1), 2*p.Arg(2))

	var versions []string
	for registry := range slices.Chunk(words, 2) {
		for _, observed := range registry[1].Elem().Field("observedVersions").Items() {
			if version := apiVersionOf(observed); !strings.HasSuffix(version, internalVersion) {
				versions = append(versions, version)
			}
		}
	}
	return versions, p.Err()
}
