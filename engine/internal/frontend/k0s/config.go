package k0s

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file decodes a ClusterConfig as k0s does on one minor.

//go:embed tables/keys.tsv
var keysTable string

type keyRow struct {
	places []string
	minors distribution.Run
	others distribution.Outcome
	keys   []string
}

var keyRows = distribution.Table(keysTable, func(r distribution.Row) keyRow {
	return keyRow{strings.Split(r.At(0), ","), distribution.RunOf(r.At(1)), distribution.Outcome(r.At(2)), strings.Fields(strings.ReplaceAll(r.At(3), ",", " "))}
})

// homes says where k0s has what other distributions keep under some key of spec.
var homes = map[string]string{
	"kubelet": "spec.workerProfiles[].values", "apiserver": "spec.api", "kubeproxy": "spec.network.kubeProxy", "etcd": "spec.storage.etcd",
}

// gateComponents are those that a gate is for, unless it lists some.
var gateComponents = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy"}

// config is what a ClusterConfig says on one minor.
type config struct {
	distribution.Remarks
	minor catalog.Minor
	// spec has its keys as the schema spells them, down to the sections of the components.
	spec     *yaml.Node
	gates    []gate
	profiles []profile
	// moreGates and moreProfiles say that the lists may have other items.
	moreGates, moreProfiles bool
	// lenient says that k0s overlooks all unknown keys, as it does if the first is one that it once had.
	lenient bool
}

type gate struct {
	// key is that of the name.
	key, name  source.Text
	enabled    *yaml.Node
	components []string
}

type profile struct {
	name   source.Text
	values *yaml.Node
}

func decode(document *yaml.Node, minor catalog.Minor) *config {
	c := &config{Remarks: distribution.Remarks{By: "k0s"}, minor: minor, lenient: document.Get("spec", "podSecurityPolicy") != nil}
	root := c.section(document, "ClusterConfig")
	c.spec = c.section(c.Get(root, "spec", yaml.Map, distribution.Refused), "spec")
	if distribution.IsOpen(root) && c.spec.Is(yaml.Map) {
		c.spec.Open = true
	}
	c.readGates()
	profiles := c.Get(c.spec, "workerProfiles", yaml.List, distribution.Refused)
	c.moreProfiles = distribution.IsOpen(profiles)
	for _, item := range profiles.Elements() {
		item = c.section(item, "spec.workerProfiles")
		name := item.Get("name").Text()
		c.profiles = append(c.profiles, profile{name, c.Get(item, "values", yaml.Map, distribution.Refused)})
		c.moreProfiles = c.moreProfiles || !name.Known() || name.Len() == 0
	}
	return c
}

// keysOf returns the keys that a map has on the minor, and what happens to any other. There are none if the table lacks the map.
func (c *config) keysOf(place string) (keys []string, others distribution.Outcome) {
	for _, row := range keyRows() {
		if slices.Contains(row.places, place) && row.minors.Has(int(c.minor)) {
			keys, others = append(keys, row.keys...), cmp.Or(row.others, others)
		}
	}
	if c.lenient && others == distribution.Refused {
		others = others.Doubted()
	}
	return keys, others
}

// section returns a copy of a map with the keys that k0s takes, which it does in any case, and remarks on the others.
func (c *config) section(object *yaml.Node, place string) *yaml.Node {
	if !object.Is(yaml.Map) {
		return object
	}
	keys, others := c.keysOf(place)
	taken := &yaml.Node{Kind: yaml.Map, Open: object.Open, Flow: object.Flow, Raw: object.Raw}
	for _, entry := range object.Entries {
		written := entry.Key.String()
		at := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, written) })
		if at < 0 {
			c.unknown(entry.Key, place, others, keys)
			continue
		}
		if keys[at] != written {
			entry.Key = source.Mapped(keys[at], entry.Key.Span())
		}
		if inner, _ := c.keysOf(place + "." + keys[at]); len(inner) > 0 && keys[at] != "featureGates" && keys[at] != "workerProfiles" {
			entry.Value = c.section(c.Get(object, written, yaml.Map, distribution.Refused), place+"."+keys[at])
		}
		if entry.Value != nil {
			taken.Entries = append(taken.Entries, entry)
		}
	}
	return taken
}

func (c *config) unknown(key source.Text, place string, outcome distribution.Outcome, keys []string) {
	inSpec, _ := c.keysOf("spec")
	meant, _ := suggest.Nearest(key.String(), slices.Values(keys))
	switch home := homes[strings.ToLower(key.String())]; {
	case home != "" && place == "spec":
		c.Misplaced(key, place, outcome, home)
	case place != "spec" && meant == "" && slices.Contains(inSpec, key.String()):
		c.Misplaced(key, place, outcome, "spec")
	case place == "spec.workerProfiles" && meant == "":
		c.Misplaced(key, place, outcome, "values")
	case key.String() == "rawArgs" && slices.Contains(keys, "extraArgs"):
		c.Misplaced(key, place+" on "+c.minor.String(), outcome, "extraArgs")
	default:
		c.Unknown(key, place, outcome, meant)
	}
}

func (c *config) readGates() {
	list := c.Get(c.spec, "featureGates", yaml.List, distribution.Refused)
	c.moreGates = distribution.IsOpen(list)
	for _, item := range list.Elements() {
		if item.Is(yaml.String) && item.Value.Known() {
			c.Malformed(item.Value, "a map with name and enabled")
		}
		item = c.section(item, "spec.featureGates")
		name, _ := item.Entry("name")
		g := gate{key: name.Key, name: name.Value.Text(), enabled: item.Get("enabled"), components: gateComponents}
		if entry, _ := item.Entry("enabled"); g.enabled == nil || g.enabled.Is(yaml.Null) {
			g.enabled = &yaml.Node{Kind: yaml.Bool, Value: source.Plain("false")}
			if distribution.IsOpen(item) {
				g.enabled = &yaml.Node{Kind: yaml.Unknown, Value: source.Hole("enabled", source.Span{})}
			}
		} else if !g.enabled.Is(yaml.Bool) && g.enabled.Text().Known() {
			c.Mistyped(entry.Key, "true or false, without quotes", distribution.Refused)
			g.enabled = &yaml.Node{Kind: yaml.Unknown, Value: source.Hole("enabled", g.enabled.Span())}
		}
		components := c.Get(item, "components", yaml.List, distribution.Refused)
		if len(components.Elements()) > 0 {
			g.components = nil
		}
		for _, component := range components.Elements() {
			if g.components = append(g.components, component.String()); component.Text().Known() && !slices.Contains(gateComponents, component.String()) {
				c.Unknown(component.Text(), "The list of components", distribution.Dropped, meantComponent(component.String()))
			}
		}
		if g.name.Len() == 0 || !g.name.Known() || distribution.IsOpen(components) && !distribution.IsOpen(item) {
			c.moreGates = true
		} else {
			c.gates = append(c.gates, g)
		}
	}
}

func meantComponent(name string) string {
	meant, _ := suggest.Nearest(name, slices.Values(gateComponents))
	prefixed, _ := suggest.Nearest("kube-"+name, slices.Values(gateComponents))
	return cmp.Or(meant, prefixed)
}

// at returns the value at a path below spec. It is unknown if something that is not in view may set it.
func (c *config) at(keys ...string) *yaml.Node { return distribution.At(c.spec, keys...) }

// defaults holds the values of the keys that the facts name.
var defaults = map[string]string{
	"api.port": "6443", "network.serviceCIDR": "10.96.0.0/12", "network.podCIDR": "10.244.0.0/16", "network.clusterDomain": "cluster.local",
}

// value returns the text at a dotted path below spec, or its default. With dual stack, each range is two.
func (c *config) value(path string) source.Text {
	node := c.at(strings.Split(path, ".")...)
	text := node.Text()
	if text.Len() == 0 && !node.Is(yaml.Unknown) {
		text = source.Plain(defaults[path])
	}
	if isDual, known := c.isOn("network", "dualStack", "enabled"); strings.HasSuffix(path, "CIDR") && (isDual || !known) {
		return source.Text{}
	}
	return text
}

func (c *config) isOn(keys ...string) (on, known bool) {
	node := c.at(keys...)
	return node.String() == "true", !node.Is(yaml.Unknown) && node.Text().Known()
}

// runsEtcd reports whether k0s runs etcd itself.
func (c *config) runsEtcd() (runs, known bool) {
	kind, external := c.at("storage", "type"), c.at("storage", "etcd", "externalCluster")
	if kind.String() == "kine" {
		return false, true
	}
	known = !kind.Is(yaml.Unknown) && kind.Text().Known() && (external == nil || external.Is(yaml.Null))
	return known, known
}
