package k3s

import (
	"cmp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// rancher writes the configuration of the clusters that it provisions.
const rancher model.Provider = "rancher"

func isRancher(h frontend.Header) bool {
	return h.Group() == "provisioning.cattle.io" && h.Kind == "Cluster"
}

// readRancher gives a start for the machines that no selector picks, and one for those of each selector.
// Rancher lays each selector's configuration over the global one, a whole key at a time.
func readRancher(d *frontend.Documents, object *yaml.Node) bool {
	config := object.Get("spec", "rkeConfig")
	if config == nil {
		return false
	}
	version := object.Get("spec", "kubernetesVersion").Text()
	cluster := model.NewCluster(object.Get("metadata", "name").Text(), d.File.Path)
	cluster.Version = naming.VersionIn(version)
	selectors := config.Get("machineSelectorConfig").Elements()
	for picked := -1; picked < len(selectors) && d.Spend(rancherSelectors, len(selectors), config.Span()); picked++ {
		name := "all"
		if picked >= 0 {
			if name = selectorName(selectors[picked]); name == "" {
				continue
			}
		}
		m := d.NewMachine(d.File)
		start := newStart(cmp.Or(productNamedIn(version.String()), rke2), m.File("/etc/rancher/agent/plan"), object.Get("kind").Span(), server)
		start.Provider, start.Node = rancher, &model.Node{Cluster: cluster, Name: name}
		layers := []*yaml.Node{cmp.Or(config.Get("machineGlobalConfig"), &yaml.Node{Kind: yaml.Map})}
		for i, selector := range selectors {
			if layer := selector.Get("config"); layer != nil && (i == picked || selectorName(selector) == "") {
				layers = append(layers, layer)
			}
		}
		for _, layer := range layers {
			start.Config = append(start.Config, model.Document{Node: asRancherWrites(m, layer), File: start.From})
		}
		m.Found = true
		m.Finish()
		keep(d.Reader, inPart(start, "Rancher adds options of its own"))
	}
	return true
}

// rancherSelectors bounds the work of laying each selector over the others.
var rancherSelectors = &frontend.Limit{Max: 10_000, Reason: "its machine selectors make more than %d combinations"}

// selectorName describes the machines that a selector picks. It is empty if that is all of them.
func selectorName(selector *yaml.Node) string {
	var parts []string
	for _, label := range selector.Get("machineLabelSelector", "matchLabels").Members() {
		parts = append(parts, label.Key.String()+"="+label.Value.String())
	}
	for _, expression := range selector.Get("machineLabelSelector", "matchExpressions").Elements() {
		parts = append(parts, expression.Get("key").String()+" "+expression.Get("operator").String())
	}
	return source.Display(strings.Join(parts, ","))
}

// asRancherWrites returns a configuration without the keys that Rancher overwrites, and with a path for the policy whose text it holds.
func asRancherWrites(m *frontend.Machine, config *yaml.Node) *yaml.Node {
	if !config.Is(yaml.Map) {
		return config
	}
	for _, key := range []string{"node-label", "node-taint"} {
		config = yaml.WithEntry(config, source.Plain(key), nil)
	}
	if policy, found := config.Entry("audit-policy-file"); found && strings.Contains(policy.Value.String(), "\n") {
		const install = "/var/lib/rancher/rke2/etc/config-files/audit-policy-file.yaml"
		m.Add(install, policy.Value.Text())
		config = yaml.WithEntry(config, policy.Key, yaml.NewString(source.Mapped(install, policy.Key.Span())))
	}
	return config
}
