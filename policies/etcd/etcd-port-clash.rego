# METADATA
# title: etcd listens twice on one address and port
# description: |
#   The listeners for clients, peers and metrics each need a port of their own. `0.0.0.0` and `[::]` include every
#   other address, and `localhost` is `127.0.0.1`. Only two client URLs with the very same host may share a port, to
#   serve both http and https on it.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [--listen-*]
package rules.etcd_port_clash

import data.lib.etcd
import data.lib.startup

listeners := [listener |
	some flag in ["--listen-metrics-urls", "--listen-client-http-urls", "--listen-client-urls", "--listen-peer-urls"]
	not unused(flag)
	some listener in etcd.own(flag)
	listener.port != 0
]

unused("--listen-peer-urls") if etcd.proxy

findings contains startup.refusal([etcd.at(one), etcd.at(other)], problem, remedy(one, other)) if {
	some i, one in listeners
	other := [later | some later in array.slice(listeners, i + 1, count(listeners)); clash(one, later)][0]
	place := $"{one.text} in {one.flag} and {other.text} in {other.flag}"
	problem := $"{place} both take port {one.port}"
}

clash(one, other) if {
	one.port == other.port
	overlap(one, other)
	not merged(one, other)
	not reused(one, other)
}

overlap(one, other) if "any" in {one.kind, other.kind}

overlap(one, other) if one.host == other.host

same_address(one, other) if kube.url(one.text).host == kube.url(other.text).host

merged(one, other) if {
	one.flag == other.flag
	one.flag in {"--listen-client-urls", "--listen-client-http-urls"}
	same_address(one, other)
}

merged(one, other) if {
	[one.flag, one.text] == [other.flag, other.text]
	etcd.minor >= 5
	not etcd.from_file
}

reused(one, other) if {
	input.flags["socket-reuse-port"]
	not split_in_vain(one, other)
}

split_in_vain(one, other) if {
	[one.flag, other.flag] == ["--listen-client-http-urls", "--listen-client-urls"]
	same_address(one, other)
}

remedy(one, other) := "Keep one of them." if {
	one.flag == other.flag
} else := "Give each a port of its own."
