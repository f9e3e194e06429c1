# METADATA
# title: The cluster's DNS address lies outside the service range
# description: |
#   Pods send their DNS queries to `clusterDNS`, which is the address of a service. No service can have one outside the
#   range. A link-local address, as node-local DNS caches use, is not reported.
# custom:
#   level: warning
#   components: [kubelet]
#   triggers: [config.clusterDNS]
package rules.cluster_dns_outside_services

import data.lib.cluster

findings contains {"message": message, "blame": ["config.clusterDNS", cluster.api_server_services]} if {
	ranges := cluster.ranges(cluster.services)
	count(ranges) > 0
	servers := input.config.clusterDNS
	count(servers) > 0
	every server in servers {
		kube.ip(server).linkLocal == false
		every range in ranges {
			kube.cidr_contains(range, server) == false
		}
	}
	problem := $"\{config.clusterDNS} is {concat(", ", servers)}, outside the service range {cluster.services}"
	message := $"{problem}: no DNS service can have that address. Use the address of the cluster's DNS service."
}
