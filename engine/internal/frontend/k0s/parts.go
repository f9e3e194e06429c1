package k0s

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file works out what a ClusterConfig and a host give each component.

var decoder = model.Decoder{Name: "k0s", AnyCase: true}

// refilled are the flags that get k0s's own value again if the user gives an empty one.
var refilled = []string{"anonymous-auth", "allow-privileged", "secure-port", "tls-cipher-suites", "allocate-node-cidrs", "bind-address", "controllers"}

// withFlags returns the part of a component whose section has extraArgs and rawArgs.
func (c *config) withFlags(component catalog.Component, keys ...string) distribution.Part {
	section := c.at(keys...)
	entry, _ := c.at(keys[:len(keys)-1]...).Entry(keys[len(keys)-1])
	part := distribution.Part{Component: component, Anchor: entry.Key.Span()}
	extra := c.Get(section, "extraArgs", yaml.Map, distribution.Refused)
	for _, flag := range extra.Members() {
		switch flag.Value.Kind {
		case yaml.Bool, yaml.Int, yaml.Float:
			c.Mistyped(flag.Key, `it in quotes, as "`+source.Display(flag.Value.Raw.String())+`"`, distribution.Refused)
		case yaml.List, yaml.Map:
			c.Mistyped(flag.Key, "one string", distribution.Refused)
		default:
		}
	}
	part.FlagMap("spec."+strings.Join(keys, ".")+".extraArgs", extra)
	part.Spelling.Settings = map[string]string{
		"cluster-cidr": "spec.network.podCIDR", "service-cluster-ip-range": "spec.network.serviceCIDR", "secure-port": "spec.api.port", "advertise-address": "spec.api.address",
	}
	if component != catalog.APIServer {
		delete(part.Spelling.Settings, "secure-port")
	}
	part.Flags = slices.DeleteFunc(part.Flags, func(flag model.Arg) bool {
		name, isEmpty := strings.CutSuffix(flag.String(), "=")
		return isEmpty && slices.Contains(refilled, strings.TrimPrefix(name, "--"))
	})
	if component != catalog.KubeProxy {
		c.addGates(&part)
	}
	raw := c.Get(section, "rawArgs", yaml.List, distribution.Refused)
	for _, item := range raw.Elements() {
		part.Flags = append(part.Flags, model.Arg{Text: item.Text()})
	}
	if distribution.IsOpen(raw) {
		part.Flags = append(part.Flags, distribution.MoreFlags("rawArgs"))
	}
	return part
}

// addGates gives a component of the control plane its gates. k0s appends them to the user's flag, which is the same as a flag for each.
func (c *config) addGates(part *distribution.Part) {
	add := func(value source.Text, item *model.Item) {
		part.Flags = append(part.Flags, model.Arg{Text: model.FlagWord(source.Plain("feature-gates"), value), Item: item})
	}
	for _, g := range c.gates {
		if slices.Contains(g.components, string(part.Component)) {
			add(source.Concat(g.name, source.Plain("="), g.enabled.Text()), &model.Item{Key: g.key, InMap: true})
		}
	}
	if c.moreGates && part.Component != catalog.Etcd {
		add(source.Hole("featureGates", source.Span{}), nil)
	}
}

// gateFields returns the gates of a component that gets them in its file.
func (c *config) gateFields(component catalog.Component, file *model.File) []model.Document {
	gates := &yaml.Node{Kind: yaml.Map, Open: c.moreGates}
	at := map[string]int{}
	for _, g := range c.gates {
		if i, repeated := at[g.name.String()]; !slices.Contains(g.components, string(component)) {
			continue
		} else if repeated {
			gates.Entries[i] = yaml.Entry{Key: g.name, Value: g.enabled}
		} else {
			at[g.name.String()], gates.Entries = len(gates.Entries), append(gates.Entries, yaml.Entry{Key: g.name, Value: g.enabled})
		}
	}
	if len(gates.Entries) == 0 && !gates.Open {
		return nil
	}
	return distribution.Fields(component, yaml.Nest(gates, "featureGates"), file, decoder)
}

// controlPlane returns the parts of a controller. They are the same on every minor.
func (c *config) controlPlane(h host, file *model.File) []distribution.Part {
	manager := c.withFlags(catalog.ControllerManager, "controllerManager")
	// The option comes first, so extraArgs beats it.
	for _, flag := range slices.Backward(h.extraFlags(&c.Remarks, "--kube-controller-manager-extra-args")) {
		if !strings.HasPrefix(flag.String(), "--") && !source.StartsWithHole(flag.String()) {
			flag.Text = source.Concat(source.Plain("--"), flag.Text)
		}
		if name, _, _ := strings.Cut(strings.TrimPrefix(flag.String(), "--"), "="); c.spec.Get("controllerManager", "extraArgs", name) == nil {
			manager.Flags = slices.Insert(manager.Flags, 0, flag)
		}
	}
	parts := []distribution.Part{c.withFlags(catalog.APIServer, "api"), manager, c.withFlags(catalog.Scheduler, "scheduler")}
	if c.spec.Get("storage", "type").String() != "kine" && !c.spec.Get("storage", "etcd", "externalCluster").Is(yaml.Map) {
		parts = append(parts, c.withFlags(catalog.Etcd, "storage", "etcd"))
	}
	if disabled, _ := c.isOn("network", "kubeProxy", "disabled"); !disabled {
		parts = append(parts, c.proxy(file))
	}
	return parts
}

// proxy returns the part of kube-proxy, which the controllers deploy. Most keys of its section are fields of its configuration.
func (c *config) proxy(file *model.File) distribution.Part {
	part, fields := c.withFlags(catalog.KubeProxy, "network", "kubeProxy"), c.at("network", "kubeProxy")
	if fields.Get("patches") != nil {
		part.Flags = append(part.Flags, distribution.MoreFlags("patches"))
	}
	if fields.Is(yaml.Map) {
		for _, own := range []string{"disabled", "extraArgs", "rawArgs", "patches"} {
			fields = yaml.WithEntry(fields, source.Plain(own), nil)
		}
	}
	part.Config = append(c.gateFields(catalog.KubeProxy, file), distribution.Fields(catalog.KubeProxy, fields, file, decoder)...)
	part.ConfigPlace = "spec.network.kubeProxy"
	return part
}

// kubelet returns the part of a host's kubelet.
func (c *config) kubelet(h host, file *model.File) distribution.Part {
	part := distribution.Part{
		Component: catalog.Kubelet, Flags: h.kubeletFlags(&c.Remarks), Spelling: &model.Spelling{Settings: map[string]string{}},
		Config: c.gateFields(catalog.Kubelet, file), ConfigPlace: "the values of a worker profile",
	}
	for _, flag := range part.Flags {
		if name, _, _ := flag.Cut("="); name.Span().IsZero() && name.Known() {
			part.Spelling.Settings[name.String()[len("--"):]] = kubeletOptions[name.String()[len("--"):]]
		}
	}
	name := h.profile()
	for _, p := range c.profiles {
		if p.name.String() == name.String() {
			part.Anchor = p.name.Span()
			part.Config = append(part.Config, distribution.Fields(catalog.Kubelet, p.values, file, decoder)...)
		}
	}
	if !c.hasProfile(name) {
		part.Config = append(part.Config, distribution.Fields(catalog.Kubelet, yaml.NewUnknown(source.Span{}), nil, decoder)...)
	}
	return part
}

// hasProfile reports whether the values of a worker profile are in view.
func (c *config) hasProfile(name source.Text) bool {
	return slices.ContainsFunc(c.profiles, func(p profile) bool { return p.name.String() == name.String() }) || !c.moreProfiles && name.String() == defaultProfile
}
