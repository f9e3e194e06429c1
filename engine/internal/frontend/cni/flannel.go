package cni

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/neighbour"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Source: pkg/subnet/config.go and chart/kube-flannel/values.yaml of Flannel.

// readFlannel reads the ConfigMap with net-conf.json, or the chart's values.
func readFlannel(node *yaml.Node, named catalog.Component) (found, bool) {
	if entry, isConfigMap := node.Get("data").Entry("net-conf.json"); isConfigMap {
		return found{flannel, entry.Key.Span(), describe("manifest", fromNodes(), flannelNetworks(entry.Value))}, true
	}
	entry, isSet := node.Entry("podCidr")
	if !isSet || named != flannel && node.Get("flannel") == nil {
		return found{}, false
	}
	return found{flannel, entry.Key.Span(), flannelValues(node)}, true
}

func flannelValues(values *yaml.Node) *yaml.Node {
	var pools []*yaml.Node
	for _, key := range []string{"podCidr", "podCidrv6"} {
		if entry, _ := values.Entry(key); isGiven(entry) {
			pools = append(pools, pool(key, entry))
		}
	}
	return describe("values", fromNodes(), pools)
}

func flannelNetworks(text *yaml.Node) (pools []*yaml.Node) {
	config, _ := yaml.ParseDocument(text.Text()) // without it, no range is known
	// Go's decoder takes a key in any case.
	get := func(key string) (entry yaml.Entry) {
		for _, member := range config.Members() {
			if strings.EqualFold(member.Key.String(), key) {
				entry = member
			}
		}
		return entry
	}
	if network := get("Network"); isGiven(network) && neighbour.Or(get("EnableIPv4"), neighbour.Bool(true)).Value.String() == "true" {
		pools = append(pools, pool("Network", network))
	}
	if network := get("IPv6Network"); isGiven(network) && get("EnableIPv6").Value.String() == "true" {
		pools = append(pools, pool("IPv6Network", network))
	}
	return pools
}
