# METADATA
# title: Two components are given different pod or service ranges
# description: |
#   The controller manager's service range must be the API server's, or it gives nodes a part of the real one.
#   kube-proxy's `clusterCIDR` must hold the pods' addresses, or it takes their traffic for external and masquerades it.
# custom:
#   level: warning
#   components: [kube-controller-manager, kube-proxy]
#   triggers: [--service-cluster-ip-range, --cluster-cidr, config.clusterCIDR]
package rules.disagreeing_ranges

import data.lib.cluster

findings contains {"message": message, "blame": ["--service-cluster-ip-range", cluster.api_server_services]} if {
	ours := input.flags["service-cluster-ip-range"]
	cluster.differ(ours, cluster.services)
	message := $"--service-cluster-ip-range is {ours} here, and {cluster.services} for kube-apiserver. Make them equal."
}

findings contains {"message": message, "blame": blame} if {
	some [ours, theirs] in cluster.not_held(input.config.clusterCIDR, cluster.pod_ranges.value)
	blame := ["config.clusterCIDR", cluster.pod_ranges.at]
	problem := $"\{config.clusterCIDR} is {ours}, which does not hold the controller manager's pod range {theirs}"
	message := $"{problem}: kube-proxy takes pods for external clients. Make them equal."
}

findings contains {"message": message, "blame": ["config.clusterCIDR", cluster.api_server_services]} if {
	not knows_pods
	some ours in cluster.ranges(input.config.clusterCIDR)
	ours in cluster.ranges(cluster.services)
	problem := $"\{config.clusterCIDR} is {ours}, the range of the services: kube-proxy takes pods for external clients"
	message := $"{problem}. Give the range of the pods."
}

findings contains {"message": message, "blame": ["--cluster-cidr", cluster.api_server_services]} if {
	pods := {cluster.family(range) | some range in cluster.ranges(input.flags["cluster-cidr"])}
	count(pods) > 0
	some range in cluster.ranges(cluster.services)
	not cluster.family(range) in pods
	problem := $"The service range {range} is IPv{cluster.family(range)}, and no pod range (podSubnet, --cluster-cidr) is"
	message := $"{problem}: services of that IP family reach no pod. Give both the same families."
}

knows_pods if count(cluster.ranges(cluster.pod_ranges.value)) > 0
