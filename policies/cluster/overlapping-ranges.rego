# METADATA
# title: The pod and service ranges overlap
# description: |
#   Nothing refuses this at start. The controller manager keeps nodes out of the service range if it is told of it,
#   but a network plugin with its own address management does not, and a pod can then get a service's address.
# custom:
#   level: warning
#   components: [kube-controller-manager]
#   triggers: [--cluster-cidr, --service-cluster-ip-range]
package rules.overlapping_ranges

import data.lib.cluster

findings contains {"message": message, "blame": ["--cluster-cidr", setting]} if {
	[setting, services] := service_ranges
	some pod_range in cluster.ranges(input.flags["cluster-cidr"])
	some service_range in cluster.ranges(services)
	kube.cidr_overlaps(pod_range, service_range)
	problem := $"The pod range {pod_range} (podSubnet, --cluster-cidr) overlaps the service range {service_range}"
	message := $"{problem}, so a pod can get a service's address. Move one of them."
}

service_ranges := [cluster.api_server_services, cluster.services] if {
	cluster.services != ""
} else := ["--service-cluster-ip-range", input.flags["service-cluster-ip-range"]]
