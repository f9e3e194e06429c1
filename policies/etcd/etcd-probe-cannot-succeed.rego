# METADATA
# title: etcd does not answer its pod's health probe
# description: |
#   The kubelet probes without a client certificate, and at the pod's own address unless the probe has a `host`. So a
#   probe usually goes to a plain http URL in `--listen-metrics-urls`. kubeadm aims its probes at the first URL there.
# custom:
#   level: warning
#   components: [etcd]
#   triggers: [container, --listen-metrics-urls]
package rules.etcd_probe_cannot_succeed

import data.lib.etcd
import data.lib.probing
import data.lib.startup

flags := [flag |
	some flag in ["--listen-metrics-urls", "--listen-client-http-urls", "--listen-client-urls", "--listen-peer-urls"]
	not startup.empty(flag)
	not lacked(flag)
]

lacked("--listen-client-http-urls") if not input.written["--listen-client-http-urls"]

listeners := [listener | some flag in flags; some listener in etcd.own(flag)]

all_known if {
	every flag in flags {
		count(etcd.own(flag)) == count(startup.value(flag))
	}
}

probes contains written if some written in probing.written

probes contains {"name": "the probe that kubeadm adds", "get": get, "blame": []} if {
	input.launcher == "kubeadm"
	not input.container.spec.livenessProbe
	first := etcd.endpoint(input.flags["listen-metrics-urls"][0])
	get := {"host": first.host, "port": first.port, "scheme": upper(first.scheme)}
}

findings contains probing.failure(probe, blame, problem, remedy) if {
	some probe in probes
	port := probing.port_of(probe.get)
	[blame, problem, remedy] := fault(probe.get, port, [listener | some listener in listeners; listener.port == port])
}

fault(_, port, []) := [flags, problem, "Probe a port of --listen-metrics-urls, or add this one to it."] if {
	all_known

	# Any other port may be a sidecar's.
	port in {2379, 2381}
	problem := $"etcd does not listen on port {port}"
}

fault(get, _, near) := [[etcd.at(near[0])], stated(near[0]), "Give the probe that scheme."] if {
	not lower(object.get(get, "scheme", "HTTP")) in {listener.scheme | some listener in near}
} else := [[etcd.at(near[0]), near[0].flag], stated(near[0]), "Listen where the probe goes, or give it that host."] if {
	count(etcd.own(near[0].flag)) == count(startup.value(near[0].flag))
	every listener in near {
		misses(object.get(get, "host", ""), listener)
	}
} else := [[etcd.at(near[0]), demand], problem, "Probe a plain http URL of --listen-metrics-urls."] if {
	get.scheme == "HTTPS"
	near[0].flag != "--listen-peer-urls"
	startup.given("--cert-file")
	demand := etcd.demand(input.flags["client-cert-auth"], input.flags["trusted-ca-file"])
	problem := $"{stated(near[0])}, where etcd demands a client certificate"
}

stated(listener) := $"{listener.flag} has {listener.text}"

misses("", listener) if listener.kind == "loopback"

misses(host, listener) if {
	listener.kind != "any"
	kube.ip(replace(host, "localhost", "127.0.0.1")).address != listener.host
}
