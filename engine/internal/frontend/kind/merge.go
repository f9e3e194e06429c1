package kind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// kindDefaults holds what kind derives from its own fields, and those of its
// fixed settings that a patch's validity can depend on.
func kindDefaults(cluster *yaml.Node, apiVersion string) kindConfig {
	c := kindConfig{apiVersion: apiVersion, documents: map[string]*yaml.Node{}}
	for _, kind := range []string{kubeadm.ClusterKind, kubeadm.InitKind, kubeadm.JoinKind, kubeadm.KubeletKind, kubeadm.ProxyKind} {
		c.documents[kind] = &yaml.Node{Kind: yaml.Map, Raw: cmp.Or(cluster.Get("kind"), cluster).Raw}
	}
	c.set(kubeadm.KubeletKind, &yaml.Node{Kind: yaml.Bool, Value: source.Plain("false")}, "failSwapOn")
	c.set(kubeadm.KubeletKind, &yaml.Node{Kind: yaml.Int, Value: source.Plain("100")}, "imageGCHighThresholdPercent")

	networking := cluster.Get("networking")
	pods, services := defaultSubnets(networking.Get("ipFamily"))
	c.set(kubeadm.ClusterKind, orElse(networking.Get("podSubnet"), pods), "networking", "podSubnet")
	c.set(kubeadm.ClusterKind, orElse(networking.Get("serviceSubnet"), services), "networking", "serviceSubnet")

	if gates := cluster.Get("featureGates"); len(gates.Members()) > 0 {
		for _, component := range []string{"apiServer", "controllerManager", "scheduler"} {
			c.set(kubeadm.ClusterKind, pairs(gates), component, "extraArgs", "feature-gates")
		}
		c.set(kubeadm.KubeletKind, gates, "featureGates")
		c.set(kubeadm.ProxyKind, gates, "featureGates")
	}
	if apis := cluster.Get("runtimeConfig"); len(apis.Members()) > 0 {
		c.set(kubeadm.ClusterKind, pairs(apis), "apiServer", "extraArgs", "runtime-config")
	}
	if mode := networking.Get("kubeProxyMode"); mode.String() == "none" {
		delete(c.documents, kubeadm.ProxyKind)
	} else if mode.String() != "" {
		c.set(kubeadm.ProxyKind, mode, "mode")
	}
	return c
}

func defaultSubnets(family *yaml.Node) (pods, services *yaml.Node) {
	plain := func(s string) *yaml.Node { return yaml.NewString(source.Plain(s)) }
	switch strings.ToLower(family.String()) {
	case "", "ipv4":
		return plain("10.244.0.0/16"), plain("10.96.0.0/16")
	case "ipv6":
		return plain("fd00:10:244::/56"), plain("fd00:10:96::/112")
	case "dual", "dualstack":
		return plain("10.244.0.0/16,fd00:10:244::/56"), plain("10.96.0.0/16,fd00:10:96::/112")
	}
	return yaml.NewUnknown(family.Span()), yaml.NewUnknown(family.Span())
}

func orElse(node, fallback *yaml.Node) *yaml.Node {
	if node.String() == "" {
		return fallback
	}
	return node
}

// pairs writes a map as the value of a flag: a=b,c=d.
func pairs(node *yaml.Node) *yaml.Node {
	var b source.Builder
	for i, entry := range node.Entries {
		if i > 0 {
			b.WritePlain(",")
		}
		b.Write(source.Concat(entry.Key, source.Plain("="), entry.Value.Text()))
	}
	if node.Open {
		b.Write(source.Concat(source.Plain(","), source.Hole("more", node.Span())))
	}
	return yaml.NewString(b.Text())
}

func (c kindConfig) addLabels(labels *yaml.Node) {
	if len(labels.Members()) > 0 {
		for _, kind := range []string{kubeadm.InitKind, kubeadm.JoinKind} {
			c.set(kind, pairs(labels), "nodeRegistration", "kubeletExtraArgs", "node-labels")
		}
	}
}

// set writes a value at a path. Its last key is shown where the value is written.
func (c kindConfig) set(kind string, value *yaml.Node, keys ...string) {
	last := len(keys) - 1
	leaf := yaml.WithEntry(&yaml.Node{Kind: yaml.Map}, source.Mapped(keys[last], value.Span()), value)
	c.merge(kind, yaml.Nest(leaf, keys[:last]...), true)
}

// merge applies a merge patch. Where arguments are lists, kind merges them by
// name, and converts those of a patch that names no API version.
func (c kindConfig) merge(kind string, patch *yaml.Node, convert bool) {
	if argumentsAreLists(c.apiVersion) {
		patch = withArgumentLists(c.documents[kind], patch, convert)
	}
	c.documents[kind] = yaml.Merge(c.documents[kind], patch)
}

func argumentsAreLists(apiVersion string) bool {
	version := strings.TrimPrefix(apiVersion, kubeadm.Group+"/")
	return !strings.HasPrefix(version, "v1alpha") && !slices.Contains([]string{"v1beta1", "v1beta2", "v1beta3"}, version)
}

func withArgumentLists(base, patch *yaml.Node, convert bool) *yaml.Node {
	if !patch.Is(yaml.Map) {
		return patch
	}
	changed := *patch
	changed.Entries = slices.Clone(patch.Entries)
	for i, entry := range patch.Entries {
		switch key := entry.Key.String(); key {
		case "extraArgs", "kubeletExtraArgs":
			changed.Entries[i].Value = mergeArguments(base.Get(key), entry.Value, convert)
		case "apiServer", "controllerManager", "scheduler", "etcd", "local", "nodeRegistration":
			changed.Entries[i].Value = withArgumentLists(base.Get(key), entry.Value, convert)
		}
	}
	return &changed
}

func mergeArguments(base, patch *yaml.Node, convert bool) *yaml.Node {
	added := patch.Items
	switch {
	case patch.Kind == yaml.Map && convert:
		for _, entry := range patch.Entries {
			item := yaml.Merge(yaml.Nest(yaml.NewString(entry.Key), "name"), yaml.Nest(entry.Value, "value"))
			item.Raw = entry.Key
			added = append(added, item)
		}
	case patch.Kind != yaml.List:
		return patch
	}
	merged := &yaml.Node{Kind: yaml.List, Raw: patch.Raw, Open: patch.Open || base != nil && base.Open}
	seen := map[string]bool{}
	for _, item := range slices.Backward(slices.Concat(base.Elements(), added)) {
		name := item.Get("name").String()
		// An item without a value removes the argument.
		if value := item.Get("value"); !seen[name] && value != nil && value.Kind != yaml.Null {
			merged.Items = append(merged.Items, item)
		}
		seen[name] = true
	}
	slices.Reverse(merged.Items)
	return merged
}
