# METADATA
# title: The pod range has fewer parts than the cluster has nodes
# description: |
#   The controller manager gives each node a part of the pod range, by default a `/24`. Once they are gone, further
#   nodes get none, and a network plugin that relies on them does not start there.
# custom:
#   level: warning
#   components: [kube-controller-manager]
#   triggers: [--cluster-cidr]
package rules.too_few_node_ranges

import data.lib.cluster

findings contains {"message": message, "blame": ["--cluster-cidr", "--allocate-node-cidrs", flag]} if {
	input.flags["allocate-node-cidrs"]
	some range in cluster.ranges(input.flags["cluster-cidr"])
	cluster.family(range) == 4
	[flag, size] := mask
	spare := size - kube.cidr(range).prefix
	spare in numbers.range(0, 5)
	parts := bits.lsh(1, spare)
	problem := $"The pod range {range} ({source}) has a /{size} for {shortage(parts)}"
	message := $"{problem}: any other gets no range for its pods. Widen it, or raise {flag}."
}

source := "podSubnet, --cluster-cidr" if {
	input.launcher == "kubeadm"
} else := "--cluster-cidr"

mask := ["--node-cidr-mask-size-ipv4", size] if {
	size := input.flags["node-cidr-mask-size-ipv4"]
	size != 0
} else := ["--node-cidr-mask-size", size] if {
	size := input.flags["node-cidr-mask-size"]
	size != 0
} else := ["--node-cidr-mask-size", 24]

shortage(parts) := $"{parts} of the cluster's {nodes} nodes" if {
	nodes > parts
} else := "one node only" if {
	parts == 1
	input.launcher != "minikube"
	not input.provider in {"kind", "k3d"}
	not is_alone
}

# A host may be given several files, and so only the largest group of hosts is certain.
nodes := max({other.node.hosts | some other in input.cluster.kubelet; other.sure})

is_alone if cluster.own_kubeadm.InitConfiguration.nodeRegistration.taints == []
