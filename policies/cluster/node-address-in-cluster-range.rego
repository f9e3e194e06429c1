# METADATA
# title: The API server's address lies in the pod or service range
# description: |
#   The machines' network then overlaps the cluster's own. Traffic from pods to that address is not masqueraded, or is
#   routed to a pod or a service.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [--advertise-address]
package rules.node_address_in_cluster_range

import data.lib.cluster

findings contains {"message": message, "blame": ["--advertise-address", setting]} if {
	some [setting, noun, text] in lists
	some range in cluster.ranges(text)
	address := input.flags["advertise-address"]
	kube.cidr_contains(range, address)
	problem := $"The advertised address {address} lies in the {noun} range {range}"
	message := $"{problem}, so pods may not reach the machines. Move the range."
}

lists contains ["--service-cluster-ip-range", "service", input.flags["service-cluster-ip-range"]]

lists contains ["peers.kube-controller-manager.flags.cluster-cidr", "pod", text] if {
	text := input.peers["kube-controller-manager"].flags["cluster-cidr"]
}
