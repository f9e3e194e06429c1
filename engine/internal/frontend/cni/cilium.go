package cni

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/neighbour"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// ciliumKeys are the names of Cilium's settings in one form. Each is a path of keys.
type ciliumKeys struct {
	form                                    string
	ipam, routing, tunnel, native, maskSize []string
	pools                                   [][]string
}

func ciliumConfigKeys() ciliumKeys {
	return ciliumKeys{
		form: "manifest", ipam: []string{"ipam"}, routing: []string{"routing-mode"}, tunnel: []string{"tunnel"},
		native: []string{"ipv4-native-routing-cidr"}, maskSize: []string{"cluster-pool-ipv4-mask-size"},
		pools: [][]string{{"cluster-pool-ipv4-cidr"}, {"cluster-pool-ipv6-cidr"}},
	}
}

func ciliumValueKeys() ciliumKeys {
	operator := func(key string) []string { return []string{"ipam", "operator", key} }
	return ciliumKeys{
		form: "values", ipam: []string{"ipam", "mode"}, routing: []string{"routingMode"}, tunnel: []string{"tunnel"},
		native: []string{"ipv4NativeRoutingCIDR"}, maskSize: operator("clusterPoolIPv4MaskSize"),
		pools: [][]string{operator("clusterPoolIPv4PodCIDRList"), operator("clusterPoolIPv4PodCIDR"), operator("clusterPoolIPv6PodCIDRList")},
	}
}

// readCilium reads the ConfigMap cilium-config, or the chart's values.
func readCilium(node *yaml.Node, named catalog.Component) (found, bool) {
	if name := node.Get("metadata", "name"); name.String() == "cilium-config" && node.Get("data", "ipam") != nil {
		return found{cilium, name.Span(), ciliumConfigKeys().describe(node.Get("data"))}, true
	}
	keys := ciliumValueKeys()
	has := func(path []string) bool { return node.Get(path...) != nil }
	if has(keys.native) || slices.ContainsFunc(keys.pools, has) || named == cilium && (has(keys.ipam) || has(keys.routing)) {
		return found{cilium, node.Head(), keys.describe(node)}, true
	}
	return found{}, false
}

func (k ciliumKeys) describe(settings *yaml.Node) *yaml.Node {
	var pools []*yaml.Node
	for _, path := range k.pools {
		entry := neighbour.Lookup(settings, path...)
		for _, value := range rangesIn(entry.Value) {
			pools = append(pools, pool(path[len(path)-1], yaml.Entry{Key: source.Mapped("", value.Span()), Value: value}))
		}
	}
	ipam := neighbour.Lookup(settings, k.ipam...)
	if len(pools) > 0 {
		// That is the chart's default. Without a pool, other values or a cloud's switch may well choose another mode.
		ipam = neighbour.Or(ipam, neighbour.String("cluster-pool"))
	}
	if ipam.Value.String() != "cluster-pool" {
		pools = nil
	}
	isNative := settings.Get(k.routing...).String() == "native" || settings.Get(k.tunnel...).String() == "disabled"
	var native *yaml.Node
	if entry := neighbour.Lookup(settings, k.native...); isNative && isGiven(entry) {
		native = pool(k.native[0], entry)
	}
	return describe(k.form, ipam, pools, neighbour.Field("native", native), neighbour.Named("maskSize", neighbour.Lookup(settings, k.maskSize...)))
}

// rangesIn returns the items of a list, or the words of a string.
func rangesIn(value *yaml.Node) (ranges []*yaml.Node) {
	if !value.Is(yaml.String) {
		return value.Elements()
	}
	for _, word := range value.Value.Split(" ") {
		if word.Len() > 0 {
			ranges = append(ranges, yaml.NewString(word))
		}
	}
	return ranges
}
