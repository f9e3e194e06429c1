// Package k0s is the front end for k0s, and for k0sctl and k0smotron, which install it.
//
// A cluster is one ClusterConfig and some hosts, each with a command line of k0s. The ClusterConfig has the control plane's
// flags, the gates and the worker profiles, and a host's command line picks a profile and adds the kubelet's flags.
//
// k0sctl and k0smotron have both in one document. A ClusterConfig that stands alone, and each command line of a script,
// unit or pod, is first a [model.Launch] of the component k0s. Planning joins those.
package k0s

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const (
	k0s catalog.Component = "k0s"

	configGroup = "k0s.k0sproject.io"
	k0sctlGroup = "k0sctl.k0sproject.io"
	configPath  = "/etc/k0s/k0s.yaml"
)

// FrontEnd reads k0s.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words:     []string{"k0s.", "k0s ", "k0s:", "k0s_", "k0s/", "k0sctl", "k0smotron", "k0sConfig", "K0sControl", "K0sWorker", "installFlags"},
		Folders:   []string{"/etc/k0s/"},
		Names:     []string{"k0s.yaml", "k0sctl.y"},
		Groups:    []string{configGroup + "/", k0sctlGroup + "/"},
		Keys:      []string{"workerProfiles", "installFlags", "k0sConfig", "k0s_config"},
		Nested:    []string{configGroup + "/", k0sctlGroup + "/"},
		Variables: []string{"k0s_config"},
		Commands:  []string{"k0s install", "k0s controller", "k0s worker", "k0s server"},
	},
	Shapes: []*frontend.Shape{
		{Match: isConfig, Read: readConfig, ReadNested: readConfig, LooksOurs: frontend.Always},
		{Match: isK0sctl, Read: readK0sctl, ReadNested: readK0sctl, LooksOurs: frontend.Always},
		{Match: isK0smotron, Read: readK0smotron, ReadNested: readK0smotron, LooksOurs: frontend.Always},
		{Match: isK0sctlPart, Read: readK0sctlPart, LooksOurs: func(_ frontend.Header, content string) bool { return strings.Contains(content, "extraArgs:") }},
	},
	ReadInner:  readInner,
	ReadScript: readScript,
	Plan:       plan,
}

// isConfig matches a ClusterConfig. k0s never looks at the kind, and early releases wrote Cluster.
func isConfig(h frontend.Header) bool {
	return h.Group() == configGroup && slices.Contains([]string{"", "clusterconfig", "cluster"}, strings.ToLower(h.Kind))
}

func readConfig(d *frontend.Documents, config *yaml.Node) bool {
	// k0sctl merges the ClusterConfig of its file into its own.
	if config != configBesideK0sctl(d) {
		from := distribution.FileOf(d.Reader, d.File, source.Text{})
		start := &model.Launch{Component: k0s, From: d.File, Files: []*model.File{d.File}, Config: []model.Document{{Node: config, File: from}}}
		d.Set.Launches = append(d.Set.Launches, start)
	}
	return true
}

// readInner reads the parts that lack a header inside another program's document: a host of k0sctl, or a ClusterConfig under a key that names it.
func readInner(d *frontend.Documents, node *yaml.Node) bool {
	if node.Get("installFlags") != nil && roles[node.Get("role").String()] != 0 {
		c := newCluster(d, node.Get("name").Text(), node.Get("version").Text(), yaml.NewUnknown(node.Span()))
		c.addHost(d, node)
		return c.keep(d)
	}
	found := false
	for _, config := range []*yaml.Node{node.Get("k0s_config"), node.Get("k0sConfig"), node.Get("k0s", "config")} {
		if config.Get("spec").Is(yaml.Map) && !isConfig(frontend.HeaderOf(config)) {
			// The program that takes it may merge it with more.
			found = readConfig(d, yaml.Merge(config, &yaml.Node{Kind: yaml.Map, Open: true}))
		}
	}
	return found
}

func readScript(m *frontend.Machine, script shell.Script) (found bool) {
	for _, c := range command.InScript(script, nil) {
		if c.Component == k0s && m.Spend(maxHosts, 1, c.Program.Span()) {
			from := m.File("/usr/local/bin/k0s")
			from.Caveat, found = max(from.Caveat, frontend.CaveatIf(c.Conditional)), true
			m.Set.Launches = append(m.Set.Launches, &model.Launch{
				Component: k0s, From: from, Files: []*model.File{from, m.Outer}, Anchor: c.Program.Span(), Args: model.Args(c.Args), Version: c.Version,
			})
		}
	}
	return found
}
