package kind

import (
	"cmp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file is what kind writes for a node before any patch.
// Source: pkg/cluster/internal/kubeadm/config.go of kind v0.11.1 to v0.32.0.

const (
	firstV1beta3       catalog.Minor = 23
	firstSystemdDriver catalog.Minor = 24
	// firstV1beta4 also needs kind v0.32.0, which merges lists of arguments and of names.
	firstV1beta4 catalog.Minor = 36
)

// writtenVersion returns the API version that kind gives a kind of document on a minor.
func writtenVersion(kind string, minor catalog.Minor) string {
	switch {
	case kind == kubeadm.KubeletKind:
		return kubeadm.KubeletAPIVersion
	case kind == kubeadm.ProxyKind:
		return kubeadm.ProxyAPIVersion
	case minor < firstV1beta3:
		return kubeadm.Group + "/v1beta2"
	case minor < firstV1beta4:
		return kubeadm.Group + "/v1beta3"
	default:
		return kubeadm.Group + "/v1beta4"
	}
}

var documentKinds = []string{kubeadm.ClusterKind, kubeadm.InitKind, kubeadm.JoinKind, kubeadm.KubeletKind, kubeadm.ProxyKind}

// A row is one value of the template. One that is nil is left out.
type row struct {
	kind string
	// path has its keys parted by spaces.
	path  string
	value *yaml.Node
}

func text(s string) *yaml.Node { return yaml.NewString(source.Plain(s)) }

func scalar(kind yaml.Kind, s string) *yaml.Node {
	return &yaml.Node{Kind: kind, Value: source.Plain(s)}
}

func list(items ...*yaml.Node) *yaml.Node { return &yaml.Node{Kind: yaml.List, Items: items} }

// detected is a string that kind finds out when it runs.
func detected(name string) *yaml.Node { return yaml.NewString(source.Hole(name, source.Span{})) }

func onlyIf(condition bool, value *yaml.Node) *yaml.Node {
	if condition {
		return value
	}
	return nil
}

// given returns a scalar of kind's own configuration, or nil if it is left to its default.
func given(node *yaml.Node) *yaml.Node { return onlyIf(node.String() != "", node) }

func (c *cluster) rows(n *node, minor catalog.Minor) []row {
	const config, initial, join, kubelet, proxy = kubeadm.ClusterKind, kubeadm.InitKind, kubeadm.JoinKind, kubeadm.KubeletKind, kubeadm.ProxyKind
	networking := c.spec.Get("networking")
	family := familyOf(networking.Get("ipFamily"))
	gates := onlyIf(pairs(c.spec.Get("featureGates")) != nil, c.spec.Get("featureGates"))
	mode := cmp.Or(given(networking.Get("kubeProxyMode")), text("iptables"))
	skipped := list(text("preflight"))
	if mode.String() == "none" {
		skipped.Items = append(skipped.Items, text("addon/kube-proxy"))
	}
	driver := text("systemd")
	if minor < firstSystemdDriver {
		driver = text("cgroupfs")
	}
	port, address, endpoint, token := scalar(yaml.Int, "6443"), detected("advertiseAddress"), detected("controlPlaneEndpoint"), detected("token")
	rows := []row{
		{config, "kubernetesVersion", detected("kubernetesVersion")},
		{config, "clusterName", detected("clusterName")},
		{config, "controlPlaneEndpoint", endpoint},
		{config, "featureGates IPv6DualStack", onlyIf(minor == 20, scalar(yaml.Bool, "true"))},
		{config, "apiServer certSANs", list(text("localhost"), cmp.Or(given(networking.Get("apiServerAddress")), family.loopback))},
		{config, "apiServer extraArgs runtime-config", cmp.Or(pairs(c.spec.Get("runtimeConfig")), text(""))},
		{config, "apiServer extraArgs feature-gates", pairs(gates)},
		{config, "controllerManager extraArgs feature-gates", pairs(gates)},
		{config, "controllerManager extraArgs enable-hostpath-provisioner", text("true")},
		{config, "controllerManager extraArgs bind-address", family.anyAddress},
		{config, "scheduler extraArgs", &yaml.Node{Kind: yaml.Null}},
		{config, "scheduler extraArgs feature-gates", pairs(gates)},
		{config, "scheduler extraArgs bind-address", onlyIf(family.anyAddress != nil, family.loopback)},
		{config, "networking podSubnet", cmp.Or(given(networking.Get("podSubnet")), family.pods)},
		{config, "networking serviceSubnet", cmp.Or(given(networking.Get("serviceSubnet")), family.services)},

		{initial, "bootstrapTokens", list(yaml.Nest(token, "token"))},
		{initial, "localAPIEndpoint advertiseAddress", address},
		{initial, "localAPIEndpoint bindPort", port},
		{initial, "skipPhases", onlyIf(minor >= firstV1beta3, skipped)},

		{join, "controlPlane localAPIEndpoint advertiseAddress", onlyIf(n.controlPlane, address)},
		{join, "controlPlane localAPIEndpoint bindPort", onlyIf(n.controlPlane, port)},
		{join, "discovery bootstrapToken apiServerEndpoint", endpoint},
		{join, "discovery bootstrapToken token", token},
		{join, "discovery bootstrapToken unsafeSkipCAVerification", scalar(yaml.Bool, "true")},
		{join, "skipPhases", onlyIf(minor >= firstV1beta3, list(text("preflight")))},

		{kubelet, "cgroupDriver", driver},
		{kubelet, "cgroupRoot", text("/kubelet")},
		{kubelet, "failSwapOn", scalar(yaml.Bool, "false")},
		{kubelet, "address", family.anyAddress},
		{kubelet, "healthzBindAddress", family.anyAddress},
		{kubelet, "imageGCHighThresholdPercent", scalar(yaml.Int, "100")},
		{kubelet, "evictionHard nodefs.available", text("0%")},
		{kubelet, "evictionHard nodefs.inodesFree", text("0%")},
		{kubelet, "evictionHard imagefs.available", text("0%")},
		{kubelet, "featureGates", gates},
	}
	for _, kind := range []string{initial, join} {
		rows = append(rows,
			row{kind, "nodeRegistration criSocket", text("unix:///run/containerd/containerd.sock")},
			row{kind, "nodeRegistration kubeletExtraArgs node-ip", detected("nodeAddress")},
			row{kind, "nodeRegistration kubeletExtraArgs provider-id", detected("providerID")},
			row{kind, "nodeRegistration kubeletExtraArgs node-labels", cmp.Or(pairs(n.spec.Get("labels")), text(""))},
		)
	}
	if mode.String() != "none" {
		rows = append(rows,
			row{proxy, "mode", mode},
			row{proxy, "featureGates", gates},
			row{proxy, "iptables minSyncPeriod", text("1s")},
			row{proxy, "conntrack maxPerCore", scalar(yaml.Int, "0")},
		)
	}
	return rows
}

// template returns a node's documents before any patch. The last key of a row is shown where its value is written.
func (c *cluster) template(n *node, minor catalog.Minor) *config {
	written := &config{minor: minor, documents: map[string]*yaml.Node{}}
	for _, r := range c.rows(n, minor) {
		if r.value == nil {
			continue
		}
		document := cmp.Or(written.documents[r.kind], &yaml.Node{Kind: yaml.Map, Raw: cmp.Or(c.spec.Get("kind"), c.spec).Raw})
		keys := strings.Fields(r.path)
		last := len(keys) - 1
		if r.value.Kind == yaml.Null {
			// A merge patch cannot write a null.
			written.documents[r.kind] = yaml.WithEntry(document, source.Plain(keys[0]), yaml.Nest(r.value, keys[1:]...))
			continue
		}
		leaf := yaml.WithEntry(&yaml.Node{Kind: yaml.Map}, source.Mapped(keys[last], r.value.Span()), r.value)
		written.documents[r.kind], _ = merge(document, yaml.Nest(leaf, keys[:last]...), minor, true)
	}
	return written
}

// family holds the defaults that follow from networking.ipFamily. Source: pkg/apis/config/v1alpha4/default.go.
type family struct {
	pods, services, loopback *yaml.Node
	// anyAddress is nil unless the components are made to listen on IPv6.
	anyAddress *yaml.Node
}

func familyOf(name *yaml.Node) family {
	switch name.String() {
	case "", "ipv4":
		return family{text("10.244.0.0/16"), text("10.96.0.0/16"), text("127.0.0.1"), nil}
	case "ipv6":
		return family{text("fd00:10:244::/56"), text("fd00:10:96::/112"), text("::1"), text("::")}
	case "dual":
		return family{text("10.244.0.0/16,fd00:10:244::/56"), text("10.96.0.0/16,fd00:10:96::/112"), text("127.0.0.1"), nil}
	}
	return family{detected("podSubnet"), detected("serviceSubnet"), detected("apiServerAddress"), detected("address")}
}

// pairs writes a map as the value of a flag: a=b,c=d. It returns nil for an empty one.
func pairs(node *yaml.Node) *yaml.Node {
	var parts []source.Text
	for _, entry := range node.Members() {
		parts = append(parts, source.Concat(entry.Key, source.Plain("="), entry.Value.Text()))
	}
	if distribution.IsOpen(node) {
		parts = append(parts, source.Hole("more", node.Span()))
	}
	return onlyIf(len(parts) > 0, yaml.NewString(source.Join(parts, ",")))
}
