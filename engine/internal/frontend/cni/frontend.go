// Package cni is the front end for the address ranges of the network plugins Flannel, Calico and Cilium.
//
// It looks at a document after the other front ends, and claims none: a fault in a plugin's manifest is not a
// component's. Each manifest, set of Helm values or command that installs a plugin gives one launch.
package cni

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/neighbour"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const (
	flannel catalog.Component = "flannel"
	calico  catalog.Component = "calico"
	cilium  catalog.Component = "cilium"
)

var (
	// rangeWords stand beside the ranges of a plugin.
	rangeWords = []string{"net-conf.json", "CALICO_IPV", "ipPools", "clusterPoolIPv", "NativeRoutingCIDR", "cluster-pool-ipv", "native-routing-cidr"}
	// words are those, and what else a document with a plugin's settings has.
	words = append([]string{"kind: IPPool", "kind: Installation", "name: calico-node", "name: cilium-config", "podCidr:", "ipam:", "routingMode:"}, rangeWords...)
)

// FrontEnd reads the plugins' manifests and values, and the commands that install them.
var FrontEnd = &frontend.FrontEnd{
	Signs:          signs.Signs{Words: slices.Concat(words, commands), Lines: rangeWords, Commands: commands},
	AfterDocuments: readDocuments,
	ReadScript:     readScript,
	Plan:           dropOverridden,
}

// found is a plugin's settings, with their place.
type found struct {
	plugin   catalog.Component
	anchor   source.Span
	settings *yaml.Node
}

func readDocuments(d *frontend.Documents) {
	if d.File.Caveat == model.Templated || !signs.ContainsAny(d.File.Text.String(), words) {
		return
	}
	for _, part := range d.File.Reader.Split(d.File.Text) {
		content := part.String()
		if !signs.ContainsAny(content, words) || frontend.Skim(content).Kind == "CustomResourceDefinition" {
			continue
		}
		if count, _ := placeholder.ControlFlow(part); count > 0 {
			continue
		}
		root, _ := yaml.ParseDocument(part) // one that does not parse is no concern of kubevet's
		var s search
		if frontend.HeaderOf(root).Kind == "" && isChartDefault(d) {
			// Whoever installs the chart overrides these, so only a section for a subchart counts.
			s.node(root.Get(string(cilium)), cilium, 0)
		} else {
			s.node(root, pluginNamedIn(d.File.Path+"/"+d.File.Name), 0)
		}
		for _, f := range s.found {
			d.Set.Launches = append(d.Set.Launches, f.launch(d.File))
		}
	}
}

func isChartDefault(d *frontend.Documents) bool {
	return d.File.Name == "values.yaml" && d.NewMachine(d.File).InTree("Chart.yaml") != nil
}

// pluginNamedIn returns the plugin whose name a text has, or "".
func pluginNamedIn(text string) catalog.Component {
	for _, plugin := range []catalog.Component{cilium, flannel, calico} {
		if strings.Contains(strings.ToLower(text), string(plugin)) {
			return plugin
		}
	}
	return ""
}

// search looks for plugins' objects and values at any depth of a document.
type search struct {
	found []found
}

// maxDepth is how deep in a document a plugin's settings are looked for.
const maxDepth = 12

// node searches a node. Named is the plugin that its surroundings name, if any.
func (s *search) node(node *yaml.Node, named catalog.Component, depth int) {
	if depth > maxDepth {
		return
	}
	if f, isOurs := readObject(node, named); isOurs {
		s.found = append(s.found, f)
		return
	}
	for _, name := range []*yaml.Node{node.Get("metadata", "name"), node.Get("name"), node.Get("chart")} {
		if plugin := pluginNamedIn(name.String()); plugin != "" {
			named = plugin
		}
	}
	for _, entry := range node.Members() {
		value, inner := entry.Value, named
		if key := entry.Key.String(); slices.Contains([]catalog.Component{cilium, flannel}, catalog.Component(key)) {
			inner = catalog.Component(key)
		} else if value.Is(yaml.String) && (strings.HasPrefix(key, "values") || signs.NamesDocuments(path.Ext(key)) || key == "contents") && signs.ContainsAny(value.String(), words) {
			s.text(value.Value, named, depth+1)
		}
		s.node(value, inner, depth+1)
	}
	for _, item := range node.Elements() {
		s.node(item, named, depth+1)
	}
}

// text searches the documents that a string holds.
func (s *search) text(text source.Text, named catalog.Component, depth int) {
	documents, _ := yaml.Parse(text) // those that parse count
	for _, document := range documents {
		if document.Get("kind").String() != "CustomResourceDefinition" {
			s.node(document, named, depth)
		}
	}
}

// readObject reads a map, if it is a plugin's object or its values.
func readObject(node *yaml.Node, named catalog.Component) (found, bool) {
	if !node.Is(yaml.Map) {
		return found{}, false
	}
	for _, read := range []func(*yaml.Node, catalog.Component) (found, bool){readFlannel, readCalico, readCilium} {
		if f, isOurs := read(node, named); isOurs {
			return f, true
		}
	}
	return found{}, false
}

// pool describes one range from which a plugin gives addresses. The name is the setting's.
func pool(name string, entry yaml.Entry) *yaml.Node {
	return neighbour.Object(neighbour.Named("range", entry), neighbour.Field("name", neighbour.String(name)))
}

// describe returns what rules see of any plugin: what the settings were read from, who gives out the addresses, and the pools.
func describe(form string, ipam yaml.Entry, pools []*yaml.Node, more ...yaml.Entry) *yaml.Node {
	return neighbour.Object(append(more,
		neighbour.Field("form", neighbour.String(form)), neighbour.Named("ipam", ipam), neighbour.Field("pools", &yaml.Node{Kind: yaml.List, Items: pools}),
	)...)
}

// launch returns the plugin's. What its settings only imply is placed at its anchor.
func (f found) launch(from *model.File) *model.Launch {
	for i, entry := range f.settings.Entries {
		if key := entry.Key.String(); (key == "form" || key == "ipam") && entry.Key.Span().IsZero() {
			f.settings.Entries[i].Key = source.Mapped(key, f.anchor)
		}
	}
	return neighbour.Launch(f.plugin, from, f.anchor, f.settings)
}

// fromNodes is the ipam of a plugin that uses the range which Kubernetes gives each node, as Cilium names that.
func fromNodes() yaml.Entry { return yaml.Entry{Value: neighbour.String("kubernetes")} }

// isGiven reports whether an entry has a value that is not empty, or may have.
func isGiven(entry yaml.Entry) bool {
	return entry.Value.Is(yaml.Unknown) || entry.Value.String() != "" || len(entry.Value.Elements()) > 0
}
