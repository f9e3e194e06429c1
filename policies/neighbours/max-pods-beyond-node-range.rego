# METADATA
# title: A node may run more pods than its range has addresses
# description: |
#   The scheduler fills a node up to `maxPods`, and a pod that finds no address stays in ContainerCreating. A node's
#   range is a /24 unless `--node-cidr-mask-size` says otherwise, or `clusterPoolIPv4MaskSize` for Cilium's own pool.
#   Calico and Cilium's other modes add addresses as a node needs them, so the rule is silent where the cluster's files
#   show one of these.
# custom:
#   level: warning
#   components: [kubelet]
#   triggers:
#     - config.maxPods
#     - cluster.kube-controller-manager.flags.node-cidr-mask-size*
#     - cluster.cilium.config.maskSize
package rules.max_pods_beyond_node_range

import data.lib.network

findings contains {"message": message, "blame": array.concat(["config.maxPods"], mask.blame)} if {
	mask.size in numbers.range(16, 30)

	# The range's first and last address and its gateway go to no pod, and a few pods use the host's network.
	size := bits.lsh(1, 32 - mask.size)
	input.config.maxPods > size
	problem := $"\{config.maxPods} is {input.config.maxPods}, and a node's /{mask.size} has {size - 3} addresses for pods"
	message := $"{problem}: the others do not start{unless}. Lower it, or lower {mask.name}."
}

plugins := [other.config | some name, _ in network.plugins; some other in input.cluster[name]]

uses_node_ranges if {
	every plugin in plugins {
		plugin.ipam == "kubernetes"
	}
}

unless := ", unless the network plugin manages addresses by itself" if {
	count(plugins) == 0
} else := ""

mask := {"size": size, "name": flag, "blame": [blame, network.allocates.blame]} if {
	uses_node_ranges
	network.allocates.value == true
	contains(network.pods.value, ".")
	[size, blame] := node_mask
	flag := $"--{blame[3]}"
} else := {"size": size, "name": "Cilium's clusterPoolIPv4MaskSize", "blame": [blame]} if {
	count(plugins) == 1
	input.cluster.cilium[0].config.ipam == "cluster-pool"
	size := to_number(input.cluster.cilium[0].config.maskSize)
	blame := ["cluster.cilium", 0, "config", "maskSize"]
}

both := network.agreed("kube-controller-manager", "node-cidr-mask-size")

ipv4 := network.agreed("kube-controller-manager", "node-cidr-mask-size-ipv4")

node_mask := [ipv4.value, ipv4.blame] if {
	ipv4.value != 0
} else := [both.value, both.blame] if {
	both.value != 0
} else := [24, both.blame] if {
	[both.value, ipv4.value] == [0, 0]
}
