package kubeadm

import (
	"net/netip"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// When kubeadm changed the flags that it generates for etcd.
const (
	firstCorruptCheck   catalog.Minor = 24
	firstProgressNotify catalog.Minor = 25
	firstEtcdGates      catalog.Minor = 34
	// etcdWithGates is the minor of etcd that has both the experimental flags and their successors.
	etcdWithGates catalog.Minor = 6
)

// etcd returns the member that kubeadm runs on a node of the control plane.
func (r run) etcd() *model.Launch {
	section := r.field(ClusterKind, "etcd", "local")
	loopback, host := r.etcdHosts()
	client, peer := source.Plain("https://"+host+":2379"), source.Plain("https://"+host+":2380")
	name := source.Plain(r.field(InitKind, "nodeRegistration", "name").orDetected().String())
	members := source.Concat(name, source.Plain("="), peer)
	if !r.has(InitKind) {
		members = source.Hole("members", source.Span{})
	}
	var flags line
	flags.add("name", name)
	flags.add("initial-cluster", members)
	flags.add("data-dir", source.Plain(section.get("dataDir").or("/var/lib/etcd").String()))
	flags.add("listen-client-urls", source.Plain("https://"+loopback+":2379,"), client)
	flags.add("advertise-client-urls", client)
	flags.add("listen-peer-urls", peer)
	flags.add("initial-advertise-peer-urls", peer)
	flags.fixed("listen-metrics-urls=http://"+loopback+":2381", "snapshot-count=10000", "client-cert-auth=true", "peer-client-cert-auth=true")
	flags.under(r.certificates(),
		"cert-file=etcd/server.crt", "key-file=etcd/server.key", "trusted-ca-file=etcd/ca.crt",
		"peer-cert-file=etcd/peer.crt", "peer-key-file=etcd/peer.key", "peer-trusted-ca-file=etcd/ca.crt",
	)
	flags.fixed(r.etcdFeatures(section.get("imageTag").node.String())...)
	return r.pod(catalog.Etcd, section, flags)
}

// etcdHosts returns the loopback address and the node's own, as they stand in a URL. The second is a hole unless it is surely used as it is.
func (r run) etcdHosts() (loopback, own string) {
	given := r.endpoint().get("advertiseAddress")
	loopback, own = "127.0.0.1", given.hole().String()
	address, _ := netip.ParseAddr(given.node.String())
	services, _ := netip.ParsePrefix(r.serviceSubnet().Split(",")[0].String())
	if address.Is6() || !address.IsValid() && services.Addr().Is6() {
		loopback = "[::1]"
	}
	switch {
	case !address.IsGlobalUnicast():
	case address.Is6():
		own = "[" + address.String() + "]"
	default:
		own = address.String()
	}
	return loopback, own
}

// etcdFeatures returns the flags whose names depend on the version of etcd, as far as that version is known and has them.
func (r run) etcdFeatures(tag string) (flags []string) {
	etcd, _, stated := catalog.EtcdVersionIn(tag)
	switch {
	case tag != "" && !stated:
	case r.minor >= firstEtcdGates && (!stated || etcd >= etcdWithGates):
		flags = []string{"feature-gates=InitialCorruptCheck=true", "watch-progress-notify-interval=5s"}
	case stated && etcd != etcdWithGates:
	case r.minor >= firstProgressNotify:
		flags = []string{"experimental-initial-corrupt-check=true", "experimental-watch-progress-notify-interval=5s"}
	case r.minor >= firstCorruptCheck:
		flags = []string{"experimental-initial-corrupt-check=true"}
	}
	return flags
}

// localEtcd returns where the API server finds the etcd of its own node.
func (r run) localEtcd() source.Text {
	for _, arg := range slices.Backward(r.extraArgs(r.field(ClusterKind, "etcd", "local", "extraArgs"))) {
		if arg.name.String() == "advertise-client-urls" {
			return arg.value
		}
	}
	loopback, _ := r.etcdHosts()
	return source.Plain("https://" + loopback + ":2379")
}

// etcdClient returns the API server's flags for reaching etcd.
func (r run) etcdClient() line {
	var flags line
	external := r.field(ClusterKind, "etcd", "external")
	if !external.given() {
		flags.add("etcd-servers", r.localEtcd())
		flags.under(r.certificates(), "etcd-cafile=etcd/ca.crt", "etcd-certfile=apiserver-etcd-client.crt", "etcd-keyfile=apiserver-etcd-client.key")
		return flags
	}
	var servers []source.Text
	for _, endpoint := range external.get("endpoints").node.Elements() {
		servers = append(servers, source.Plain(","), endpoint.Text())
	}
	if len(servers) == 0 {
		servers = []source.Text{{}, external.get("endpoints").hole()}
	}
	flags.add("etcd-servers", servers[1:]...)
	if ca := external.get("caFile").or(""); ca.Len() > 0 {
		flags.add("etcd-cafile", ca)
	}
	if cert, key := external.get("certFile").or(""), external.get("keyFile").or(""); cert.Len() > 0 && key.Len() > 0 {
		flags.add("etcd-certfile", cert)
		flags.add("etcd-keyfile", key)
	}
	return flags
}
