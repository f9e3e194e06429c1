package kubeadm

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file turns a command's flags into the documents that kubeadm makes of them.

// binding is a field, with the flags that give it. The first of them that has a value counts.
type binding struct {
	path  string
	flags []string
}

func bind(path string, flags ...string) binding { return binding{path, flags} }

// bindings returns the fields of a kind that flags give. Source: kubeadm init --dry-run, and the help of each flag.
func (c *commandLine) bindings(kind string) []binding {
	node := []binding{bind("nodeRegistration.name", "node-name"), bind("nodeRegistration.criSocket", "cri-socket")}
	if c.setsUpNode() {
		node = append(node, bind("patches.directory", "patches", "experimental-patches"))
	}
	switch {
	case c.command == tokenCreate && kind == InitKind:
		return []binding{bind("bootstrapTokens.0.token", operand)}
	case kind == JoinKind:
		return append(node, c.joinBindings()...)
	case kind == InitKind:
		return append(node,
			bind("localAPIEndpoint.advertiseAddress", "apiserver-advertise-address"), bind("localAPIEndpoint.bindPort", "apiserver-bind-port"),
			bind("certificateKey", "certificate-key"), bind("bootstrapTokens.0.token", "token"))
	case c.command.Within("kubeadm upgrade"):
		return []binding{bind("kubernetesVersion", operand), bind("featureGates", "feature-gates")}
	}
	return []binding{
		bind("kubernetesVersion", "kubernetes-version"), bind("controlPlaneEndpoint", "control-plane-endpoint"), bind("imageRepository", "image-repository"),
		bind("networking.podSubnet", "pod-network-cidr"), bind("networking.serviceSubnet", "service-cidr"), bind("networking.dnsDomain", "service-dns-domain"),
		bind("apiServer.certSANs", "apiserver-cert-extra-sans"), bind("certificatesDir", "cert-dir"), bind("featureGates", "feature-gates"),
	}
}

// joinBindings leaves out what kubeadm join drops: the token's part of discovery without an endpoint, and the control plane's part on a worker.
func (c *commandLine) joinBindings() []binding {
	bindings := []binding{bind("discovery.file.kubeConfigPath", "discovery-file"), bind("discovery.tlsBootstrapToken", "tls-bootstrap-token", "token")}
	if !c.hasConfig() && (c.uses[operand] != nil || c.open && c.uses["discovery-file"] == nil) {
		bindings = append(bindings,
			bind("discovery.bootstrapToken.apiServerEndpoint", operand), bind("discovery.bootstrapToken.token", "discovery-token", "token"),
			bind("discovery.bootstrapToken.caCertHashes", "discovery-token-ca-cert-hash"),
			bind("discovery.bootstrapToken.unsafeSkipCAVerification", "discovery-token-unsafe-skip-ca-verification"))
	}
	if c.joinsControlPlane() {
		bindings = append(bindings,
			bind("controlPlane.localAPIEndpoint.advertiseAddress", "apiserver-advertise-address"),
			bind("controlPlane.localAPIEndpoint.bindPort", "apiserver-bind-port"), bind("controlPlane.certificateKey", "certificate-key"))
	}
	return bindings
}

func (c *commandLine) joinsControlPlane() bool {
	on, _ := strconv.ParseBool(c.value("control-plane").String())
	return on && !c.hasConfig()
}

// setsUpNode reports whether the flags are all the configuration of a node.
func (c *commandLine) setsUpNode() bool {
	return (c.command == catalog.KubeadmInit || c.command == catalog.KubeadmJoin) && !c.hasConfig()
}

func (c *commandLine) kinds() []string {
	switch {
	case c.command.Within(catalog.KubeadmJoin):
		return []string{JoinKind}
	case c.command.Within(catalog.KubeadmInit), c.command.Within("kubeadm config images"):
		return []string{InitKind, ClusterKind}
	case c.command == tokenCreate:
		return []string{InitKind}
	case c.command == upgradeApply || c.command == upgradePlan || c.command == upgradeDiff:
		return []string{ClusterKind}
	}
	return nil
}

// documents returns those that the flags give. The anchor stands for what they lack.
func (c *commandLine) documents(from *model.File, anchor source.Span) (documents []model.Document) {
	for _, kind := range c.kinds() {
		document := model.Document{Kind: kind, Group: Group, File: from, Foreign: c.open || !c.setsUpNode(), Flags: map[string]string{}}
		document.Node = yaml.WithEntry(&yaml.Node{Kind: yaml.Map}, source.Mapped("kind", anchor), yaml.NewString(source.Plain(kind)))
		if kind == JoinKind && c.joinsControlPlane() {
			_, flag := c.last("control-plane")
			document.Node = yaml.WithEntry(document.Node, source.Mapped("controlPlane", flag.key.Span()), &yaml.Node{Kind: yaml.Map})
		}
		for _, b := range c.bindings(kind) {
			c.put(&document, b)
		}
		if c.setsUpNode() || len(document.Flags) > 0 {
			documents = append(documents, document)
		}
	}
	return documents
}

// put sets a field, if one of its flags is given and counts.
func (c *commandLine) put(document *model.Document, b binding) {
	name, last := c.last(b.flags...)
	flag := c.command.Flags(c.minor)[name]
	if last.value.Len() == 0 || c.hasConfig() && flag.Unmixed {
		return
	}
	if document.Flags[b.path] = "--" + name; name == operand {
		document.Flags[b.path] = c.operandName()
	}
	value := yaml.NewString(last.value)
	if flag.Type == "stringSlice" {
		value = &yaml.Node{Kind: yaml.List}
		for _, use := range c.uses[name] {
			for _, item := range use.value.Split(",") {
				value.Items = append(value.Items, yaml.NewString(item))
			}
		}
	}
	document.Node = withField(document.Node, strings.Split(b.path, "."), last.key.Span(), value)
}

// withField returns a node with a value at a path, in which 0 stands for the one item of a list. The last key stands at a place.
func withField(node *yaml.Node, path []string, at source.Span, value *yaml.Node) *yaml.Node {
	if node == nil {
		node = &yaml.Node{Kind: yaml.Map}
	}
	switch earlier, exists := node.Entry(path[0]); {
	case len(path) == 1:
		return yaml.WithEntry(node, source.Mapped(path[0], at), value)
	case path[0] == "0":
		return &yaml.Node{Kind: yaml.List, Items: []*yaml.Node{withField(nil, path[1:], at, value)}}
	case exists:
		return yaml.WithEntry(node, earlier.Key, withField(earlier.Value, path[1:], at, value))
	}
	return yaml.WithEntry(node, source.Plain(path[0]), withField(nil, path[1:], at, value))
}
