package cni

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/neighbour"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

func ownAddresses() yaml.Entry { return yaml.Entry{Value: neighbour.String("calico")} }

// readCalico reads the operator's Installation and its chart's values, an IPPool, or the container calico-node.
func readCalico(node *yaml.Node, _ catalog.Component) (found, bool) {
	switch kind := node.Get("kind"); {
	case kind.String() == "Installation" && frontend.HeaderOf(node).Group() == "operator.tigera.io":
		return found{calico, kind.Span(), installation(node.Get("spec"))}, true
	case node.Get("installation", "calicoNetwork") != nil:
		return found{calico, node.Head(), installation(node.Get("installation"))}, true
	case kind.String() == "IPPool" && strings.HasSuffix(frontend.HeaderOf(node).Group(), "projectcalico.org"):
		return found{calico, kind.Span(), describe("pool", ownAddresses(), podPools([]*yaml.Node{node.Get("spec")}))}, true
	case node.Get("name").String() == "calico-node" && node.Get("env") != nil:
		return found{calico, node.Get("name").Span(), calicoNode(node.Get("env"))}, true
	}
	return found{}, false
}

func installation(spec *yaml.Node) *yaml.Node {
	if plugin := spec.Get("cni", "type"); plugin != nil && plugin.String() != "Calico" {
		// Another plugin makes the network, and Calico only enforces policy.
		return describe("policy", ownAddresses(), nil)
	}
	ipam := ownAddresses()
	if spec.Get("cni", "ipam", "type").String() == "HostLocal" {
		ipam = fromNodes()
	}
	return describe("operator", ipam, podPools(spec.Get("calicoNetwork", "ipPools").Elements()))
}

// podPools describes those of some pools that pods get addresses from.
func podPools(specs []*yaml.Node) (pools []*yaml.Node) {
	for _, spec := range specs {
		uses := spec.Get("allowedUses").Elements()
		forPods := len(uses) == 0 || slices.ContainsFunc(uses, func(use *yaml.Node) bool { return use.String() == "Workload" })
		if cidr, _ := spec.Entry("cidr"); isGiven(cidr) && forPods && (spec.Get("disabled") == nil || spec.Get("disabled").String() == "false") {
			pools = append(pools, pool("cidr", cidr))
		}
	}
	return pools
}

func calicoNode(env *yaml.Node) *yaml.Node {
	variables := map[string]yaml.Entry{}
	for _, variable := range env.Elements() {
		// A name in capitals looks like a placeholder.
		name := source.Unguessed(variable.Get("name").Text())
		variables[name.String()], _ = variable.Entry("value")
	}
	if variables["USE_POD_CIDR"].Value.String() == "true" {
		return describe("manifest", fromNodes(), nil)
	}
	var pools []*yaml.Node
	for _, name := range []string{"CALICO_IPV4POOL_CIDR", "CALICO_IPV6POOL_CIDR"} {
		if isGiven(variables[name]) && variables["NO_DEFAULT_POOLS"].Value.String() != "true" {
			pools = append(pools, pool(name, variables[name]))
		}
	}
	return describe("manifest", ownAddresses(), pools)
}
