package effective

import (
	"cmp"
	"maps"

	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// InputSchemaVersion is the version of the rule input's layout.
const InputSchemaVersion = 1

// view chooses the defaults that an input holds.
type view uint8

const (
	// likely has the defaults that probably hold.
	likely view = iota
	// certain has only those that no file outside the tree can change.
	certain
	views
)

// Input returns what rules see, as docs/rule-input.md lays it out. It must not be changed.
func (c *Component) Input() map[string]any { return c.input(likely) }

// CertainInput is Input without the defaults that a file outside the tree could
// override. A finding that also holds on it rests on nothing missing.
func (c *Component) CertainInput() map[string]any { return c.input(certain) }

func (c *Component) input(v view) map[string]any {
	input := maps.Clone(c.settings(v))
	input["schemaVersion"] = int64(InputSchemaVersion)
	input["component"] = string(c.Name)
	input["minor"], input["version"] = int64(c.Minor), c.Minor.String()
	release := c.Release()
	described := map[string]any{"product": string(release.Product), "minor": int64(release.Minor), "version": release.String(), "origin": string(c.Etcd.Origin)}
	if !c.Etcd.Stated.IsZero() && c.Etcd.Patch >= 0 {
		described["patch"] = int64(c.Etcd.Patch)
	}
	input["release"] = described
	input["closed"] = c.Closed()
	input["launcher"], input["provider"] = string(c.Launch.Launcher), string(c.Launch.Provider)
	traits := c.Launch.Traits
	evictsOn := make([]any, len(traits.EvictsOn))
	for i, signal := range traits.EvictsOn {
		evictsOn[i] = signal
	}
	input["traits"] = map[string]any{
		"ownsConfigFile": traits.OwnsConfigFile, "stockBinary": traits.StockBinary, "linux": traits.Linux, "addsDashes": traits.AddsDashes,
		"evictsOn": evictsOn, "mountKey": traits.MountKey, "configPlace": cmp.Or(traits.ConfigPlace, "the --config file"),
		"fixedKeys": traits.FixedKeys, "flagsOnly": traits.FlagsOnly, "mountedFolder": traits.MountedFolder,
	}
	if c.Launch.Command != "" {
		input["command"] = string(c.Launch.Command)
	}
	if c.Target.From != 0 {
		input["target"] = map[string]any{"from": int64(c.Target.From), "to": int64(c.Target.To)}
	}
	for _, name := range []string{Documents, Kubeconfigs, Container, Env, Facts} {
		if section := c.Section(name); section != nil {
			input[name] = section.Plain()
		}
	}
	peers := make(map[string]any, len(c.Peers))
	for name, peer := range c.Peers {
		peers[string(name)] = peer.settings(v)
	}
	input["peers"], input["cluster"], input["node"] = peers, c.cluster(v), c.node()
	return input
}

// settings returns the part of the input that peers see too.
func (c *Component) settings(v view) map[string]any {
	c.shared[v].once.Do(func() { c.shared[v].settings = c.overDefaults(v) })
	return c.shared[v].settings
}

func (c *Component) overDefaults(v view) map[string]any {
	over := func(name string, defaults map[string]any) map[string]any {
		section := c.Section(name)
		if section == nil {
			return map[string]any{}
		}
		if v == certain && section.Certainty != setting.Certain {
			defaults = nil
		}
		return section.Over(defaults)
	}
	gates := over(Gates, c.defaults.gates.all)
	if certainty := c.Section(Gates).Certainty; certainty == setting.Uncertain || v == certain && certainty != setting.Certain {
		maps.Copy(gates, c.defaults.gates.locked)
	}
	return map[string]any{
		Flags:     over(Flags, c.defaults.flags),
		Config:    over(Config, c.defaults.config),
		Gates:     gates,
		"written": c.written(),
	}
}

// written maps the name of each given setting to its spelling.
func (c *Component) written() map[string]any {
	names := map[string]any{}
	for name, flag := range c.Section(Flags).Fields {
		if flag.Name != "" {
			names["--"+name] = flag.Name
		}
	}
	for _, section := range []string{Config, Gates, Documents} {
		addWritten(names, section, c.Section(section))
	}
	return names
}

func addWritten(names map[string]any, prefix string, parent *setting.Setting) {
	for key, field := range parent.Members() {
		name := prefix + "." + key
		before := len(names)
		addWritten(names, name, field)
		if field.Name != "" {
			names[name] = field.Name
		} else if len(names) > before {
			// A flag gave a field below it.
			names[name] = key
		}
	}
}
