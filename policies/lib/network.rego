# METADATA
# description: A network plugin's ranges, and those of its cluster.
package lib.network

import data.lib.cluster

plugins := {"flannel": "Flannel", "calico": "Calico", "cilium": "Cilium"}

plugin := plugins[input.component]

# The one value that all of the cluster's components of a name give a flag, with the setting to blame.
agreed(component, flag) := _agreed(component, flag, null)

_agreed(component, flag, but) := {"value": value, "blame": [$"cluster.{component}", min(known), "flags", flag]} if {
	known := {i | some i, other in input.cluster[component]; other.flags[flag] != but}
	values := {input.cluster[component][i].flags[flag] | some i in known}
	count(values) == 1
	some value in values
}

# A file without a pod range, beside one that has it, is for another job such as making etcd's certificates.
pods := stated if {
	stated := _agreed("kube-controller-manager", "cluster-cidr", "")
} else := agreed("kube-controller-manager", "cluster-cidr")

services := agreed("kube-apiserver", "service-cluster-ip-range")

allocates := agreed("kube-controller-manager", "allocate-node-cidrs")

# The cluster's pod ranges of a range's IP family.
pod_ranges(range) := {other | some other in cluster.ranges(pods.value); cluster.family(other) == cluster.family(range)}

# Whether this is the only plugin of the cluster. A tree that has the files of several installs one of them.
is_alone if count({name | some name, _ in plugins; name != input.component; _is_rival(name)}) == 0

_is_rival(name) if {
	some other in input.cluster[name]
	other.config.form != "policy"

	# Canal is Flannel's network with Calico's policy.
	[name, other.config.ipam] != ["calico", "kubernetes"]
}

# The plugin's settings in the cluster's other files, which may be laid over these or used in their place.
siblings := [other.config | some other in input.cluster[input.component]]

# Whether another file gives the same plugin other pools.
is_contested if {
	some other in siblings
	other.form != "pool"
	count(other.pools) > 0
	_ranges(other) != _ranges(input.config)
}

_ranges(config) := [object.get(pool, "range", "") | some pool in config.pools]

# The pools that the cluster gets, by index.
pools[i] := pool if {
	is_alone
	not is_contested
	some i, pool in input.config.pools
	kube.cidr(pool.range)
}

at(i) := ["config.pools", i, "range"]
