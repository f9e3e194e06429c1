# METADATA
# description: Settings that several components of one cluster must agree on.
package lib.cluster

# The well-formed ranges in a list of them, with commas between.
ranges(text) := {kube.cidr(trim_space(item)).network | some item in split(text, ",")}

family(range) := kube.cidr(range).family

# Whether two lists have different ranges of one IP family.
differ(ours, theirs) if {
	some one in ranges(ours)
	some other in ranges(theirs)
	family(one) == family(other)
	one != other
}

# The ranges of one list that a range of their IP family in another list does not hold, each after that range.
not_held(outer, inner) := {[wide, narrow] |
	some wide in ranges(outer)
	some narrow in ranges(inner)
	family(wide) == family(narrow)
	kube.cidr_contains(wide, narrow) == false
}

api_server_services := flag("kube-apiserver", "service-cluster-ip-range").at

services := flag("kube-apiserver", "service-cluster-ip-range").value

pod_ranges := flag("kube-controller-manager", "cluster-cidr")

# The other components of a name in the cluster, each with `at`, the start of its settings.
others(name) := [{"at": [$"cluster.{name}", i], "it": other} | some i, other in input.cluster[name]]

# A flag of another component: `at` is its setting. It is that of the machine's own, else the one that all in the
# cluster agree on.
flag(name, key) := {"at": $"peers.{name}.flags.{key}", "value": value} if {
	value := input.peers[name].flags[key]
} else := {"at": $"cluster.{name}.0.flags.{key}", "value": value} if {
	value := input.cluster[name][0].flags[key]
	_is_comparable(name, 0)
	not _is_disputed(name, key, value)
}

# Each node of a fleet asks this, so it goes by index: to walk the list would read all the settings in it.
_is_disputed(name, key, value) if {
	input.cluster[name][1].launcher
	some i in numbers.range(1, 31)
	input.cluster[name][i].launcher
	not input.cluster[name][i].flags[key] == value
}

# Files that only lie near each other are not for one cluster if two different tools start them.
_is_comparable(name, i) if input.cluster[name][i].sure

_is_comparable(name, i) if {
	input.launcher in by_hand
	input.cluster[name][i].launcher in by_hand
	{input.provider, input.cluster[name][i].provider} == {""}
}

# The launchers of a cluster that people put together themselves.
by_hand := {"", "systemd", "pod", "kubeadm"}

# Those others that can be taken to run with the component.
fellows(name) := [other | some i, other in others(name); _is_comparable(name, i)]

# The settings that show that the cluster has a second control-plane node, by kubeadm's documents.
control_plane_joins := [[other.at, "documents", "JoinConfiguration", "controlPlane"] |
	some other in fellows("kubeadm")
	is_object(other.it.documents.JoinConfiguration.controlPlane)
]

# The documents of the kubeadm that starts the component.
own_kubeadm := [other.documents |
	some other in input.cluster.kubeadm
	other.local
	other.documents.ClusterConfiguration
][0]

is_on_many if input.node.pool

is_on_many if input.node.hosts > 1

# Words for the hosts that get the component's settings.
hosts := $"{input.node.hosts} hosts get" if {
	not input.node.pool
} else := "every node gets" if {
	input.launcher == "pod"
} else := "every machine of the template gets"

# Whether an address can be that of one machine only.
is_one_machine(text) if {
	address := kube.ip(text)
	[address.loopback, address.unspecified, address.linkLocal] == [false, false, false]
}
