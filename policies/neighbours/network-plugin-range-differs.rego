# METADATA
# title: The network plugin's range does not fit the cluster's pod range
# description: |
#   Each plugin needs something else of the cluster's pod range (`podSubnet`, `--pod-network-cidr`, `--cluster-cidr`):
#
#   | Setting | Must | Or else |
#   |---|---|---|
#   | Flannel's `Network` | Hold the pod range | Flannel exits on each node whose range lies outside |
#   | A pool of Calico's operator | Lie in kubeadm's pod range | The operator does not install Calico |
#   | Any other pool of Calico | Lie in the pod range | kube-proxy masquerades the pods' traffic to services |
#   | Cilium's native routing range | Hold the range that its pods get | Traffic between pods is masqueraded |
#
#   Cilium's `cluster-pool` need not be the cluster's pod range.
# custom:
#   level: warning
#   components: [flannel, calico, cilium]
#   triggers: [config.pools, config.native]
package rules.network_plugin_range_differs

import data.lib.cluster
import data.lib.network

findings contains {"message": message, "blame": [network.at(i), network.pods.blame]} if {
	input.component == "flannel"
	some i, pool in network.pools
	some theirs in network.pod_ranges(pool.range)
	kube.cidr_contains(pool.range, theirs) == false
	problem := $"Flannel's {pool.name} is {pool.range}, which does not hold the pod range {theirs} {flags}"
	message := $"{problem}: Flannel fails on each node whose range lies outside it. Make them equal."
}

findings contains {"message": message, "blame": [network.at(i), network.pods.blame]} if {
	input.component == "calico"
	some i, pool in network.pools
	theirs := network.pod_ranges(pool.range)
	count(theirs) > 0
	every range in theirs {
		kube.cidr_contains(range, pool.range) == false
	}
	problem := $"Calico's {pool.name} is {pool.range}, which does not lie in the pod range {min(theirs)} {flags}"
	message := $"{problem}: {calico_outcome}. Make them equal."
}

findings contains {"message": message, "blame": ["config.native.range", blame]} if {
	network.is_alone
	native := input.config.native
	some [range, blame] in cilium_ranges
	cluster.family(range) == 4
	kube.cidr_contains(native.range, range) == false
	problem := $"Cilium's {native.name} is {native.range}, which does not hold the pods' range {range}"
	message := $"{problem}: traffic between pods is masqueraded. Widen it."
}

flags := "(podSubnet, --pod-network-cidr, --cluster-cidr)"

calico_outcome := "the operator refuses the IP pool and does not install Calico" if {
	input.config.form == "operator"
	input.cluster.kubeadm
} else := "kube-proxy takes the pods for external clients, and masquerades their traffic to services"

cilium_ranges contains [pool.range, network.at(i)] if some i, pool in network.pools

cilium_ranges contains [range, network.pods.blame] if {
	input.config.ipam == "kubernetes"
	count(network.siblings) == 0
	some range in cluster.ranges(network.pods.value)
}
