# METADATA
# title: A machine's address lies in the pod or service range
# description: |
#   The machines' network then overlaps the cluster's own. Traffic from pods to that address is not masqueraded, or is
#   routed to a pod or a service.
# custom:
#   level: warning
#   components: [kube-apiserver, kubelet, kubeadm]
#   triggers: [--advertise-address, --node-ip, documents.ClusterConfiguration.controlPlaneEndpoint]
package rules.node_address_in_cluster_range

import data.lib.cluster

findings contains {"message": message, "blame": [own, setting]} if {
	some [own, words, address] in addresses
	some [setting, noun, text] in lists
	some range in cluster.ranges(text)
	kube.cidr_contains(range, address)
	not is_reported(own, range)
	message := $"{words} {address} lies in the {noun} range {range}, so pods may not reach the machines. Move the range."
}

addresses contains ["--advertise-address", "The advertised address", input.flags["advertise-address"]]

addresses contains ["--node-ip", "The --node-ip", item] if some item in split(input.flags["node-ip"], ",")

addresses contains ["documents.ClusterConfiguration.controlPlaneEndpoint", "The controlPlaneEndpoint", host] if {
	host := regex.replace(input.documents.ClusterConfiguration.controlPlaneEndpoint, `:\d+$`, "")
}

lists contains ["--service-cluster-ip-range", "service", input.flags["service-cluster-ip-range"]]

lists contains [cluster.api_server_services, "service", cluster.services] if input.component != "kube-apiserver"

lists contains [cluster.pod_ranges.at, "pod", cluster.pod_ranges.value]

# One finding for the API server is enough.
is_reported(own, range) if {
	own != "--advertise-address"
	some other in input.cluster["kube-apiserver"]
	kube.cidr_contains(range, other.flags["advertise-address"])
}
