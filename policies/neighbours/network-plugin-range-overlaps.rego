# METADATA
# title: A pool of the network plugin overlaps the services or the machines
# description: |
#   Calico and Cilium give out addresses from pools of their own, and know nothing of the service range or of the
#   machines' network. Of Cilium's default, 10.0.0.0/8, only the first /16 counts, since it gives that to the first 256
#   nodes.
# custom:
#   level: warning
#   components: [calico, cilium]
#   triggers: [config.pools]
package rules.network_plugin_range_overlaps

import data.lib.cluster
import data.lib.network

findings contains {"message": message, "blame": [network.at(i), network.services.blame]} if {
	some i, pool in own
	some range in cluster.ranges(network.services.value)
	kube.cidr_overlaps(used(pool.range), range)
	problem := $"{network.plugin}'s {pool.name} is {pool.range}, which overlaps the service range {range}"
	message := $"{problem}, so a pod can get a service's address. Move one of them."
}

findings contains {"message": message, "blame": [network.at(i), blame]} if {
	some i, pool in own
	servers := input.cluster["kube-apiserver"]
	at := min({j | some j, server in servers; kube.cidr_contains(used(pool.range), server.flags["advertise-address"])})
	address := servers[at].flags["advertise-address"]
	problem := $"{network.plugin}'s {pool.name} is {pool.range}, which holds the API server's address {address}"
	message := $"{problem}, so pods may not reach the machines. Move the pool."
	blame := ["cluster.kube-apiserver", at, "flags", "advertise-address"]
}

# Other rules judge a pool that is the cluster's pod range.
own[i] := pool if {
	some i, pool in network.pools
	not is_pod_range(pool.range)
}

is_pod_range(range) if kube.cidr(range).network in cluster.ranges(network.pods.value)

used(range) := "10.0.0.0/16" if {
	[input.component, range] == ["cilium", "10.0.0.0/8"]
} else := range
