package kubeadm

import (
	"net/netip"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// When kubeadm changed what it gives the kubelet.
const (
	firstSystemdDriver catalog.Minor = 21
	lastNetworkPlugin  catalog.Minor = 23
	lastRuntimeFlag    catalog.Minor = 25
	lastEndpointFlag   catalog.Minor = 33
)

// FirstKubeletPatch is when kubeadm began to patch the configuration of the kubelet.
const FirstKubeletPatch catalog.Minor = 25

// kubelet returns the kubelet of the node that an InitConfiguration or a JoinConfiguration is for.
func (r run) kubelet(kind string) *model.Launch {
	node := r.field(kind, "nodeRegistration")
	extra := node.get("kubeletExtraArgs")
	launch := r.launch(catalog.Kubelet, r.field(KubeletKind), extra, r.field(kind))
	var flags line
	if flags.fixed(r.UnitFlags...); r.UnitFlags == nil {
		launch.Extent, launch.Why = model.Likely, "the node's unit and env file may add flags"
	}
	flags.fixed("bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf", "kubeconfig=/etc/kubernetes/kubelet.conf", "config=/var/lib/kubelet/config.yaml")
	if name := node.get("name"); name.node.String() != "" {
		flags.add("hostname-override", name.node.Text())
	}
	socket := socketURL(node.get("criSocket").orDetected())
	if r.minor <= lastEndpointFlag {
		flags.add("container-runtime-endpoint", socket)
	}
	if r.minor <= lastRuntimeFlag {
		runtime := source.Plain("remote")
		if r.minor <= lastNetworkPlugin && (!socket.Known() || strings.Contains(socket.String(), "dockershim")) {
			runtime = source.Hole("runtime", source.Span{})
		}
		flags.add("container-runtime", runtime)
	}
	for _, arg := range flags.overlaid(r.extraArgs(extra)).words() {
		launch.Args = append(launch.Args, splitAsSystemd(arg)...)
	}
	r = r.withPatchesOf(kind)
	launch.Joins, launch.Patches = kind == JoinKind, r.patches.of(catalog.Kubelet)
	patched := len(launch.Patches) > 0 && r.minor >= FirstKubeletPatch
	// A joining node gets its configuration from the cluster. That is judged once, unless the node makes something else of it.
	if !launch.Joins || r.Provider == model.Kind || patched && r.setsUpCluster() {
		launch.Config = r.kubeletConfig(socket)
	}
	if patched {
		r.patchKubelet(launch, launch.Patches)
	}
	return launch
}

// socketURL adds the scheme that kubeadm adds.
func socketURL(socket source.Text) source.Text {
	if strings.HasPrefix(socket.String(), "/") {
		return source.Concat(source.Plain("unix://"), socket)
	}
	return socket
}

// splitAsSystemd follows an argument through kubeadm-flags.env, where kubeadm
// does not quote it: a space ends the word, unless the value has its own quotes.
func splitAsSystemd(arg model.Arg) []model.Arg {
	if !strings.ContainsAny(arg.String(), " \t\n\"'") {
		return []model.Arg{arg}
	}
	var words []model.Arg
	var word source.Builder
	end := func() {
		if word.Len() > 0 {
			words = append(words, model.Arg{Text: word.Text(), Generated: arg.Generated})
		}
		word = source.Builder{}
	}
	quoted := strings.ContainsAny(arg.String(), `"'`)
	for i := range arg.Len() {
		switch c := arg.String()[i]; {
		case c == '"' || c == '\'':
		case !quoted && (c == ' ' || c == '\t' || c == '\n'):
			end()
		default:
			word.Write(arg.Slice(i, i+1))
		}
	}
	end()
	return words
}

func (r run) kubeletConfig(socket source.Text) []model.Document {
	filled := values{
		"staticPodPath":                    text("/etc/kubernetes/manifests"),
		"clusterDomain":                    yaml.NewString(r.dnsDomain()),
		"clusterDNS":                       {Kind: yaml.List, Items: []*yaml.Node{yaml.NewString(DNSAddress(r.serviceSubnet()))}},
		"authentication.x509.clientCAFile": yaml.NewString(source.Concat(r.certificates(), source.Plain("/ca.crt"))),
		"healthzBindAddress":               text("127.0.0.1"),
	}
	if r.minor >= firstSystemdDriver {
		filled["cgroupDriver"] = text("systemd")
	}
	forced := values{"rotateCertificates": {Kind: yaml.Bool, Value: source.Plain("true")}}
	if r.minor > lastEndpointFlag {
		forced["containerRuntimeEndpoint"] = yaml.NewString(socket)
	}
	return r.around(KubeletKind, filled, forced)
}

func (r run) proxy() *model.Launch {
	launch := r.launch(catalog.KubeProxy, r.field(ProxyKind))
	var flags line
	flags.fixed("config=/var/lib/kube-proxy/config.conf")
	flags.add("hostname-override", source.Hole("NODE_NAME", source.Span{}))
	launch.Args = flags.words()
	launch.Container = &model.Container{Image: source.Hole("image", source.Span{}), Stock: true, InCluster: true, MountsOpen: true}
	launch.Config = r.around(ProxyKind, values{
		"bindAddress":                 yaml.NewString(source.Hole("bindAddress", source.Span{})),
		"clusterCIDR":                 yaml.NewString(r.field(ClusterKind, "networking", "podSubnet").or("")),
		"clientConnection.kubeconfig": text("/var/lib/kube-proxy/kubeconfig.conf"),
	}, nil)
	return launch
}

// DNSAddress returns the tenth address of the first service range.
func DNSAddress(subnets source.Text) source.Text {
	first, _, _ := subnets.Cut(",")
	prefix, err := netip.ParsePrefix(first.TrimSpace().String())
	if err != nil {
		return source.Hole("clusterDNS", source.Span{})
	}
	address := prefix.Masked().Addr()
	for range 10 {
		address = address.Next()
	}
	return source.Plain(address.String())
}
