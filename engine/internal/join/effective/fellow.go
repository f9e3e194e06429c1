package effective

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Shared is a component as the others of its cluster see it. It is safe for concurrent use.
type Shared struct {
	*Component
	inputs [views]func() map[string]any
}

// Fellow is another component of a component's cluster.
type Fellow struct {
	*Shared
	// Peer says that the two are joined together, and so from the same choice of a template's branches.
	Peer bool
	// Local says that they are of one machine or plan.
	Local bool
	// Sure says that the tree puts them in one cluster. Otherwise only their folders suggest it.
	Sure bool
}

// Share returns the component as the others of its cluster see it.
func (c *Component) Share() *Shared {
	s := &Shared{Component: c}
	for v := range views {
		s.inputs[v] = sync.OnceValue(func() map[string]any {
			input := maps.Clone(c.settings(v))
			input["launcher"], input["provider"], input["node"] = string(c.Launch.Launcher), string(c.Launch.Provider), c.node()
			for _, name := range []string{Documents, Env} {
				if section := c.Section(name); section != nil {
					input[name] = section.Plain()
				}
			}
			return input
		})
	}
	return s
}

// cluster returns the input's key of that name.
func (c *Component) cluster(v view) map[string]any {
	cluster := make(map[string]any, len(c.Fellows))
	for name, fellows := range c.Fellows {
		list := make([]any, len(fellows))
		for i, fellow := range fellows {
			entry := maps.Clone(fellow.inputs[v]())
			entry["local"], entry["sure"], entry["earlier"] = fellow.Local, fellow.Sure, fellow.ID.Compare(c.ID) < 0
			list[i] = entry
		}
		cluster[string(name)] = list
	}
	return cluster
}

// node returns the input's key of that name.
func (c *Component) node() map[string]any {
	onEvery := c.Launch.Container != nil && c.Launch.Container.OnEveryNode
	return map[string]any{
		"hosts": int64(max(c.Node.Hosts, 1)), "pool": c.Node.Pool || onEvery, "joins": c.Launch.Joins,
		"installed": c.Launch.From.Install != "" && !c.Launch.From.Embedded,
	}
}

// blameFellow looks up a path below the input's cluster.
func (c *Component) blameFellow(path []string) Blame {
	fellows := c.Fellows[catalog.Component(path[0])]
	i, err := strconv.Atoi(path[1])
	if err != nil || i < 0 || i >= len(fellows) {
		return Blame{Certainty: setting.Uncertain}
	}
	// A rule says so if it has proof of its own that the two are in one cluster.
	path, proved := path[2:], path[2] == "sure"
	if proved {
		path = path[1:]
	}
	blame := fellows[i].Blame(path)
	blame.Afar = !fellows[i].Peer
	if blame.Doubt = fellows[i].Doubt(); !fellows[i].Sure && !proved {
		blame.Doubt = model.Doubt{Kind: model.MayBeOtherCluster, Detail: fellows[i].Launch.From.Path}
	}
	return blame
}

// fellowTriggers reports whether the cluster has a component, or one that writes a setting, as in etcd.flags.name.
func (c *Component) fellowTriggers(trigger string) bool {
	name, inner, _ := strings.Cut(trigger, ".")
	return slices.ContainsFunc(c.Fellows[catalog.Component(name)], func(fellow Fellow) bool { return inner == "" || fellow.Triggers(inner) })
}
