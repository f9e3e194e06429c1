# METADATA
# title: The API server and its etcd disagree about their connection
# description: |
#   The API server must dial a client URL on which etcd listens, with its scheme. It needs a client certificate if etcd
#   has `--client-cert-auth` or just `--trusted-ca-file`, and `--etcd-cafile` unless the machine trusts etcd's
#   certificate. A URL is taken for an etcd's if it has that etcd's address, or a loopback address on its machine.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--etcd-servers, --etcd-certfile, --etcd-cafile, peers.etcd.flags.listen-client-urls]
package rules.etcd_connection

import data.lib.etcd
import data.lib.startup

servers := [object.union(url, {"flag": "--etcd-servers", "index": i}) |
	not only_lists_images
	some i, server in input.flags["etcd-servers"]
	url := etcd.endpoint(with_scheme(server))
]

# A kubeadm file that names a registry and no network may be there to pull images, and say only that etcd is external.
only_lists_images if {
	given := input.peers.kubeadm.written
	given["documents.ClusterConfiguration.imageRepository"]
	given["documents.ClusterConfiguration.etcd.external"]
	every key in ["networking", "apiServer", "controlPlaneEndpoint"] {
		not given[$"documents.ClusterConfiguration.{key}"]
	}
}

# From 1.22, a server without a scheme gets TLS if any of its files is given.
with_scheme(server) := server if {
	contains(server, "://")
} else := $"https://{server}" if {
	input.minor >= 22
	some flag in ["--etcd-cafile", "--etcd-certfile"]
	startup.given(flag)
} else := $"http://{server}" if {
	input.minor >= 22
}

urls(store, name) := etcd.endpoints(name, input.cluster.etcd[store].flags[name])

theirs(store, name) := ["cluster.etcd", store, "flags", name]

spelt(store, flag) := $"etcd's {object.get(input.cluster.etcd[store].written, flag, flag)}"

# The positions of the etcds at a server's host.
stores(server) := {store | some store, other in input.cluster.etcd; other.local} if {
	etcd.relative(server)
} else := {store |
	some store, _ in input.cluster.etcd
	some name in ["listen-client-urls", "advertise-client-urls", "initial-advertise-peer-urls"]
	some url in urls(store, name)
	url.host == server.host
}

listeners(store, server) := [listener |
	some listener in urls(store, "listen-client-urls")
	listener.port == server.port
	reaches(listener, server)
]

reaches(listener, server) if etcd.covers(listener, server)

reaches(listener, server) if {
	not etcd.relative(server)
	listener.kind == "address"
}

# A fault holds only if it holds for every etcd that the server may be.
faults[server.index] := object.union(found[0], {"server": server}) if {
	some server in servers
	server.scheme == servers[0].scheme
	found := [fault(store, server) | some store in candidates(server)]
	count(found) == count(candidates(server))
}

candidates(server) := listening if {
	listening := {store | some store in stores(server); count(listeners(store, server)) > 0}
	count(listening) > 0
} else := stores(server)

fault(store, server) := handshake_fault(store, server) if {
	count(listeners(store, server)) > 0
}

fault(store, server) := port_fault(store, server) if {
	count(listeners(store, server)) == 0
	count(urls(store, "listen-client-urls")) == count(input.cluster.etcd[store].flags["listen-client-urls"])
}

handshake_fault(store, server) := {
	"sure": true, "blame": [etcd.at(server), array.concat(theirs(store, "listen-client-urls"), [near[0].index])],
	"problem": $"--etcd-servers has {server.text}, where {spelt(store, "--listen-client-urls")} has {near[0].text}",
	"remedy": "Give both the same scheme.",
} if {
	near := listeners(store, server)
	not server.scheme in {listener.scheme | some listener in near}
} else := {
	"sure": true, "blame": ["--etcd-certfile", etcd.at(server), theirs(store, trim_prefix(demand, "--"))],
	"problem": $"--etcd-certfile is not set, and {spelt(store, demand)} demands a client certificate",
	"remedy": "Set --etcd-certfile and --etcd-keyfile.",
} if {
	server.scheme == "https"
	startup.empty("--etcd-certfile")
	startup.empty("--etcd-keyfile")
	flags := input.cluster.etcd[store].flags
	not flags["cert-file"] == ""
	demand := etcd.demand(flags["client-cert-auth"], object.get(flags, "trusted-ca-file", ""))
} else := {
	"sure": true, "blame": [etcd.at(server), theirs(store, "auto-tls"), theirs(store, "cert-file"), "--etcd-cafile"],
	"problem": $"{spelt(store, "--auto-tls")} signs its own certificate, which kube-apiserver cannot verify",
	"remedy": "Give etcd a certificate from a CA, and name that in --etcd-cafile.",
} if {
	server.scheme == "https"
	startup.empty("--etcd-cafile")
	input.cluster.etcd[store].flags["auto-tls"]
	input.cluster.etcd[store].flags["cert-file"] == ""
}

# Another port may be a proxy's. One that etcd has on another address is surely meant for etcd.
port_fault(store, server) := {
	"sure": server.port in {listener.port | some listener in urls(store, "listen-client-urls")},
	"blame": [etcd.at(server), theirs(store, "listen-client-urls")],
	"problem": $"--etcd-servers has {server.text}, and {spelt(store, "--listen-client-urls")} has only {listed}",
	"remedy": "Make the two agree.",
} if {
	server.port != 2380
	listed := concat(",", input.cluster.etcd[store].flags["listen-client-urls"])
	not may_be_forwarded(store, server)
}

may_be_forwarded(store, server) if {
	some url in urls(store, "advertise-client-urls")
	url.port == server.port
	some listener in urls(store, "listen-client-urls")
	listener.kind == "any"
}

# The members of one etcd are set up alike, so a failed handshake with each that the tree has stands for all.
fatal if {
	count(servers) == count(input.flags["etcd-servers"])
	every server in servers {
		unusable(server)
	}
	every found in faults {
		found.sure
	}
}

unusable(server) if faults[server.index]

unusable(server) if {
	count(stores(server)) == 0
	every found in faults {
		found.remedy != "Make the two agree."
	}
}

findings contains {"level": level, "blame": found.blame, "message": $"{found.problem}: {outcome}. {found.remedy}"} if {
	some i, found in faults
	i == min({j | some j, other in faults; other.problem == found.problem})
	[level, outcome] := verdict
}

findings contains {"level": "warning", "blame": [etcd.at(server)], "message": message} if {
	server := [url | some url in servers; on_peer_port(url)][0]
	message := concat(" ", [
		$"--etcd-servers has {server.text}, etcd's port for peers, which has its own certificates and may turn clients",
		"away. Use the port for clients, usually 2379.",
	])
}

findings contains {"level": "warning", "blame": [etcd.at(servers[0]), "--etcd-cafile"], "message": message} if {
	servers[0].scheme == "https"
	startup.empty("--etcd-cafile")
	input.closed
	count(faults) == 0
	message := concat(" ", [
		"--etcd-cafile is not set, so kube-apiserver exits unless the machine's own authorities vouch for etcd.",
		"Name the CA that signed etcd's certificate.",
	])
}

verdict := ["error", "kube-apiserver reaches no etcd, and exits"] if {
	fatal
} else := ["warning", "kube-apiserver cannot connect there"]

on_peer_port(server) if {
	server.port == 2380
	every store in stores(server) {
		listeners(store, server) == []
	}
}
