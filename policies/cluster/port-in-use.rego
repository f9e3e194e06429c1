# METADATA
# title: Two listeners of one machine have the same port
# description: |
#   The components share their machine's network, and the second that asks for a port does not get it. A second
#   scheduler in a static pod needs a `--secure-port` of its own.
# custom:
#   level: warning
#   components: [kubelet, kube-proxy, kube-apiserver, kube-controller-manager, kube-scheduler]
#   triggers: [
#     --secure-port, config.healthzPort, config.port, config.healthzBindAddress, config.metricsBindAddress,
#     config.profiles,
#     ]
package rules.port_in_use

import data.lib.cluster

findings contains clash(ours, theirs.at, $"\{{theirs.at}}") if {
	some ours in own
	some theirs in own
	ours.at < theirs.at
	collide(ours, theirs)
}

findings contains clash(ours, $"cluster.{name}.{i}.{theirs.path}", $"the machine's {words}") if {
	is_on_host(input)
	not input.container.inCluster
	some ours in own
	is_suspect(ours)
	some name, _ in defaults
	some i, other in input.cluster[name]
	other.local
	is_on_host(other)
	some theirs in listeners(name, other)
	collide(ours, theirs)
	words := other_words(name, other)
}

own := listeners(input.component, {"flags": settings("flags"), "config": settings("config")})

settings(section) := {key: input[section][key] |
	some key in [
		"secure-port", "bind-address", "permit-port-sharing",
		"port", "address", "healthzPort", "healthzBindAddress", "metricsBindAddress",
	]
}

defaults := {
	"kubelet": {10248, 10250}, "kube-proxy": {10249, 10256},
	"kube-apiserver": {6443}, "kube-controller-manager": {10257}, "kube-scheduler": {10259},
}

# Of two different components, the one that left its usual port is at fault.
is_suspect(listener) if not listener.port in defaults[input.component]

is_suspect(_) if input.written["config.profiles"]

other_words(name, other) := "other scheduler" if {
	name == input.component
	[name, input.launcher, other.launcher] == ["kube-scheduler", "pod", "pod"]
	input.written["config.profiles"]
	not other.written["config.profiles"]
} else := name if {
	name != input.component
}

is_on_host(it) if it.launcher == "kubeadm"

is_on_host(it) if {
	it.launcher in cluster.by_hand
	it.node.installed
}

listeners("kubelet", it) := [{"at": at, "path": at, "port": it.config[port], "host": it.config[host]} |
	some port, host in {"port": "address", "healthzPort": "healthzBindAddress"}
	at := $"config.{port}"
]

listeners("kube-proxy", it) := [{"at": at, "path": at, "port": address.number, "host": address.host} |
	some key in ["healthzBindAddress", "metricsBindAddress"]
	address := kube.host_port(it.config[key])
	at := $"config.{key}"
]

listeners(name, it) := [listener |
	not it.flags["permit-port-sharing"]
	listener := {
		"at": "--secure-port", "path": "flags.secure-port",
		"port": it.flags["secure-port"], "host": it.flags["bind-address"],
	}
] if {
	not name in {"kubelet", "kube-proxy"}
}

collide(ours, theirs) if {
	ours.port > 0
	ours.port == theirs.port
	overlap(ours.host, theirs.host)
}

overlap(ours, theirs) if count({ours, theirs}) == 1

overlap(ours, theirs) if {
	some host in [ours, theirs]
	kube.ip(host).unspecified
}

clash(ours, theirs, words) := {
	"blame": [ours.at, theirs],
	"message": $"\{{ours.at}} has port {ours.port}, as {words} does, and only one can listen on it. Change one of them.",
}
