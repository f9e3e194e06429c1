package talos

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file gives the values and tests the conditions that the table of facts names.

// nftablesSince is the minor from which that is kube-proxy's mode.
const nftablesSince catalog.Minor = 31

func (m *machine) value(g given, name string, minor catalog.Minor) source.Text {
	switch name {
	case "endpoint":
		return cmp.Or(m.config.ofKind("KubeClusterConfig").Get("endpoint"), m.config.get("cluster", "controlPlane", "endpoint")).Text()
	case "port":
		return m.or(cmp.Or(g.node.Get("apiPort"), m.config.get("cluster", "controlPlane", "localAPIServerPort")), "6443")
	case "podSubnets", "serviceSubnets", "dnsDomain":
		return m.or(cmp.Or(m.config.ofKind("KubeNetworkConfig").Get(name), m.config.get("cluster", "network", name)), joined(generatedSections().Get("cluster", "network", name)).String())
	case "nodeCIDRMaskSizeIPv4":
		return m.or(m.config.ofKind("KubeNetworkConfig").Get(name), "24")
	case "nodeCIDRMaskSizeIPv6":
		return m.or(m.config.ofKind("KubeNetworkConfig").Get(name), "64")
	case "clusterDNS":
		if servers := joined(g.node.Get("clusterDNS")); servers.Len() > 0 {
			return source.Concat(source.Plain("["), servers, source.Plain("]"))
		}
	case "memory":
		return source.Plain(map[role]string{controlPlane: "512Mi", worker: "384Mi"}[m.role])
	case "mode":
		if minor >= nftablesSince {
			return m.or(follow(g.node, "mode"), "nftables")
		}
		return m.or(follow(g.node, "mode"), "iptables")
	}
	return source.Text{}
}

// or returns a value, or else Talos's default, unless a patch that is not known may set it.
func (m *machine) or(value *yaml.Node, fallback string) source.Text {
	if value == nil && m.base != unknownBase && !m.hasUnknownLayer() {
		return source.Plain(fallback)
	}
	return joined(value)
}

// joined returns a scalar, or the items of a list with commas. It is empty for a list that may have more.
func joined(value *yaml.Node) source.Text {
	if !value.Is(yaml.List) || value.Open {
		return value.Text()
	}
	var items []source.Text
	for _, item := range value.Items {
		items = append(items, item.Text())
	}
	return source.Join(items, ",")
}

func (m *machine) holds(g given, when string) (holds, known bool) {
	var value *yaml.Node
	switch when {
	case "document":
		// A patch that has only the API server's other documents is for a configuration that has its own too.
		return g.isDocument() || g.node == nil && m.config.hasKinds(), true
	case "modes":
		args := follow(g.node, "extraArgs")
		holds = slices.ContainsFunc(args.Members(), func(entry yaml.Entry) bool {
			return entry.Key.String() == "authorization-mode" || strings.HasPrefix(entry.Key.String(), "authorization-webhook-")
		})
		return holds && !g.isDocument(), holds || !distribution.IsOpen(args)
	case "ipv4", "ipv6":
		subnets := m.value(g, "podSubnets", 0)
		return strings.Contains(subnets.String(), map[string]string{"ipv4": ".", "ipv6": ":"}[when]), subnets.Len() > 0 && subnets.Known()
	case "authorizers":
		return len(g.node.Get("authorizationConfig").Elements()) > 0, true
	case "providers":
		value = cmp.Or(m.config.ofKind("KubeCredentialProviderConfig"), follow(g.node, "credentialProviderConfig"))
		return value != nil, !value.Is(yaml.Unknown)
	case "external-cloud":
		value = m.config.get("cluster", "externalCloudProvider", "enabled")
	case "unregistered":
		value = cmp.Or(m.config.ofKind("KubeNodeConfig").Get("skipNodeRegistration"), follow(g.node, "skipNodeRegistration"))
	case "seccomp":
		value = follow(g.node, "defaultRuntimeSeccompProfileEnabled")
	}
	return isTrue(value), !value.Is(yaml.Unknown)
}

// isTrue and isFalse read a key that Talos declares as a boolean. Only there does it take words such as yes for one.
func isTrue(value *yaml.Node) bool {
	return slices.Contains([]string{"true", "yes", "y", "on"}, strings.ToLower(value.String()))
}

func isFalse(value *yaml.Node) bool {
	return slices.Contains([]string{"false", "no", "n", "off"}, strings.ToLower(value.String()))
}
