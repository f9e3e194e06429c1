package runtimes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/frontend/neighbour"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file works out what containerd 1.x and 2.x make of a configuration.
// Source: what 1.6.20 does, and the loaders and the CRI plugin's migrations at v1.7.30, v2.0.7 and v2.3.4.

// The names of the CRI plugin. Version 1 of the file has the short one and version 2 the full one. From version 3,
// that keeps only the streaming server, and the rest lies in two plugins of its own.
const (
	shortCRI   = "cri"
	fullCRI    = "io.containerd.grpc.v1.cri"
	runtimeCRI = "io.containerd.cri.v1.runtime"
	imagesCRI  = "io.containerd.cri.v1.images"
)

const (
	byOne = "containerd 1.x"
	byTwo = "containerd 2.x"

	cgroupKey     = "SystemdCgroup"
	defaultSocket = "/run/containerd/containerd.sock"
	runcV2        = "io.containerd.runc.v2"
)

func unknown() *yaml.Node { return yaml.NewUnknown(source.Span{}) }

// versionOf returns the version of a document, which is zero if it is not known.
func versionOf(document *yaml.Node) int {
	written := distribution.At(document, "version")
	if written == nil {
		return 1
	}
	if version, err := strconv.Atoi(written.String()); err == nil && written.Is(yaml.Int) {
		return max(version, 1)
	}
	return 0
}

// last returns what the last document to have a key gives it.
func (c *config) last(keys ...string) (entry yaml.Entry) {
	for _, document := range c.documents {
		if found := neighbour.Lookup(document, keys...); found.Value != nil {
			entry = found
		}
	}
	return entry
}

// version returns that of the merged documents.
func (c *config) version() int {
	version := versionOf(c.documents[0])
	for _, document := range c.documents[1:] {
		if document.Get("version") != nil {
			version = versionOf(document)
		}
	}
	return version
}

// settings returns what rules see, and makes the remarks.
func (c *config) settings() *yaml.Node {
	version := c.version()
	mayBeOne, mayBeTwo := !strings.HasPrefix(c.release, "2.") && version < 3, !strings.HasPrefix(c.release, "1.") || version >= 3
	var one, two *yaml.Node
	if refused := c.checkNames(version, mayBeOne); mayBeOne {
		if one = neighbour.Object(); version > 0 && !refused {
			one = c.asOne(version)
		}
	}
	// The default that kubevet knows is 1.x's, and 2.x prints another.
	if mayBeTwo {
		if two = neighbour.Object(); version > 0 && !c.printed {
			two = c.asTwo()
		}
	}
	c.checkPlaces(version, mayBeOne)
	configuresCRI := slices.ContainsFunc(c.files, mentionsCRI)
	return neighbour.Object(
		neighbour.Field("release", neighbour.String(c.release)), neighbour.Field("printed", neighbour.Bool(c.printed)),
		neighbour.Field("configuresCRI", neighbour.Bool(configuresCRI)),
		neighbour.Field("majors", neighbour.Object(neighbour.Field("one", one), neighbour.Field("two", two))),
	)
}

// nameOnOne returns the only name by which containerd 1.x knows the CRI plugin in a version of the file.
func nameOnOne(version int) string {
	if version == 1 {
		return shortCRI
	}
	return fullCRI
}

// asOne reads the configuration as containerd 1.x does. An imported table of a plugin takes the place of the earlier
// one, and a table of runtimes takes the place of the built-in runc.
func (c *config) asOne(version int) *yaml.Node {
	name := nameOnOne(version)
	cri := c.last("plugins", name).Value
	runtimes := neighbour.Lookup(cri, "containerd", "runtimes")
	if runtimes.Value == nil {
		runtimes.Value = builtInRuntimes()
	}
	chosen := neighbour.Or(neighbour.Lookup(cri, "containerd", "default_runtime_name"), neighbour.String("runc"))
	runtime := runtimeNamed(runtimes, chosen.Value)
	if legacy := neighbour.Lookup(cri, "containerd", "default_runtime"); legacy.Value != nil {
		if kind := distribution.At(legacy.Value, "runtime_type"); kind.Is(yaml.Unknown) || kind.String() != "" {
			runtime = legacy
		}
	}
	return neighbour.Object(slices.Concat(c.daemon(name), c.describeRuntime(chosen, runtimes, runtime), describeRegistry(distribution.At(cri, "registry")), []yaml.Entry{
		neighbour.Named("systemd_cgroup", neighbour.Lookup(cri, "systemd_cgroup")),
		c.sandboxImage(neighbour.Lookup(cri, "sandbox_image")),
		neighbour.Named("tls", firstTLS(cri.Get("registry", "configs"))),
	})...)
}

// asTwo reads the configuration as containerd 2.x does, which converts the older versions and merges at every depth.
func (c *config) asTwo() *yaml.Node {
	runtime, registry := yaml.Nest(builtInRuntimes(), "containerd", "runtimes"), neighbour.Object()
	var sandbox yaml.Entry
	disabling := []string{fullCRI, runtimeCRI, imagesCRI}
	for _, document := range c.documents {
		plugins := distribution.At(document, "plugins")
		var old *yaml.Node
		switch versionOf(document) {
		case 0:
			old = unknown()
		case 1:
			// Its releases differ in whether they convert the plugin's own keys too.
			if disabling = append(disabling, shortCRI); plugins.Get(shortCRI) != nil || plugins.Get(fullCRI) != nil {
				old = unknown()
			}
		case 2:
			old = distribution.At(plugins, fullCRI)
		}
		for _, image := range []yaml.Entry{neighbour.Lookup(plugins, imagesCRI, "pinned_images", "sandbox"), neighbour.Lookup(old, "sandbox_image")} {
			if image.Value != nil {
				sandbox = image
			}
		}
		runtime = overlay(overlay(runtime, old), distribution.At(plugins, runtimeCRI))
		registry = overlay(overlay(registry, distribution.At(old, "registry")), distribution.At(plugins, imagesCRI, "registry"))
	}
	runtimes := neighbour.Lookup(runtime, "containerd", "runtimes")
	chosen := neighbour.Or(neighbour.Lookup(runtime, "containerd", "default_runtime_name"), neighbour.String("runc"))
	described := slices.Concat(c.daemon(disabling...), c.describeRuntime(chosen, runtimes, runtimeNamed(runtimes, chosen.Value)), describeRegistry(registry))
	return neighbour.Object(append(described, c.sandboxImage(sandbox))...)
}

// sandboxImage describes the pause image, which is empty if it is the built-in one. That differs from release to release,
// so a step for it may miss the printed default that kubevet knows, and still hit the real one.
func (c *config) sandboxImage(image yaml.Entry) yaml.Entry {
	if at := image.Key.Span(); c.printed && !at.IsZero() && signs.ContainsAny(at.File.Content, []string{"sandbox", "pause", "k8s.gcr.io"}) {
		image.Value = unknown()
	}
	return yaml.Entry{Key: source.Mapped("sandbox_image", image.Key.Span().Or(c.documents[0].Head())), Value: cmp.Or(image.Value, neighbour.String(""))}
}

func builtInRuntimes() *yaml.Node { return yaml.Nest(neighbour.String(runcV2), "runc", "runtime_type") }

func runtimeNamed(runtimes yaml.Entry, name *yaml.Node) yaml.Entry {
	if !name.Is(yaml.String) || !name.Value.Known() {
		return yaml.Entry{Value: unknown()}
	}
	return neighbour.Lookup(runtimes.Value, name.String())
}

// daemon describes the socket, and the item of disabled_plugins that is one of some names.
func (c *config) daemon(disabling ...string) []yaml.Entry {
	address := c.last("plugins", "io.containerd.server.v1.grpc", "address")
	if address.Value == nil {
		address = c.last("grpc", "address")
	}
	entries := []yaml.Entry{neighbour.Named("address", neighbour.Or(address, neighbour.String(defaultSocket)))}
	for _, document := range c.documents {
		list, _ := document.Entry("disabled_plugins")
		for _, item := range list.Value.Elements() {
			if slices.Contains(disabling, item.String()) {
				return append(entries, yaml.Entry{Key: list.Key, Value: item})
			}
		}
	}
	return entries
}

// describeRuntime describes the default runtime. What it lacks is placed at the nearest table.
func (c *config) describeRuntime(chosen, runtimes, runtime yaml.Entry) []yaml.Entry {
	if chosen.Key.Span().IsZero() {
		chosen.Key = runtimes.Key
	}
	entries := []yaml.Entry{neighbour.Named("default_runtime_name", chosen), neighbour.Field("hasRuntime", neighbour.Bool(runtime.Value != nil))}
	if runtime.Value == nil {
		return entries
	}
	kind := neighbour.Or(neighbour.Lookup(runtime.Value, "runtime_type"), neighbour.String(""))
	options := neighbour.Lookup(runtime.Value, "options")
	cgroup := neighbour.Lookup(runtime.Value, "options", cgroupKey)
	for _, option := range options.Value.Members() {
		if strings.EqualFold(option.Key.String(), cgroupKey) {
			cgroup = option
		}
	}
	if c.printed && distribution.IsOpen(options.Value) {
		// The unknown lines may set it for a release that does not print it.
		cgroup.Value = unknown()
	}
	return append(entries,
		yaml.Entry{Key: source.Mapped("runtime_type", kind.Key.Span().Or(runtime.Key.Span())), Value: kind.Value},
		yaml.Entry{Key: source.Mapped(cgroupKey, cgroup.Key.Span().Or(options.Key.Span()).Or(runtime.Key.Span()).Or(c.documents[0].Head())), Value: cmp.Or(cgroup.Value, neighbour.Bool(false))},
	)
}

// describeRegistry gives config_path, and whether there is a mirror. Credentials stay out of the rules' input.
func describeRegistry(registry *yaml.Node) []yaml.Entry {
	entries := []yaml.Entry{neighbour.Named("config_path", neighbour.Lookup(registry, "config_path"))}
	if mirrors := registry.Get("mirrors").Members(); len(mirrors) > 0 {
		entries = append(entries, neighbour.Named("mirrors", yaml.Entry{Key: mirrors[0].Key, Value: neighbour.Bool(true)}))
	}
	return entries
}

func firstTLS(configs *yaml.Node) yaml.Entry {
	for _, registry := range configs.Members() {
		if tls, found := registry.Value.Entry("tls"); found {
			return yaml.Entry{Key: tls.Key, Value: neighbour.Bool(true)}
		}
	}
	return yaml.Entry{}
}
