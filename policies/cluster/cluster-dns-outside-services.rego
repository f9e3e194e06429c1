# METADATA
# title: The cluster's DNS address is not that of a DNS service
# description: |
#   Pods send their DNS queries to `clusterDNS`, which is the address of a service. No service can have one outside the
#   range. A link-local address, as node-local DNS caches use, is not reported. The first address of the range is
#   the API server's, and kubeadm gives its DNS service the tenth.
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

findings contains {"message": message, "blame": [["config.clusterDNS", i], cluster.api_server_services]} if {
	some i, server in input.config.clusterDNS
	server == nth(1)
	problem := $"\{config.clusterDNS} holds {server}, the address of the kubernetes service, which answers no DNS query"
	message := $"{problem}. Use the address of the cluster's DNS service."
}

findings contains {"message": message, "blame": ["config.clusterDNS", cluster.api_server_services]} if {
	input.launcher == "kubeadm"
	input.provider == ""
	[server] := input.config.clusterDNS
	not server in {nth(1), nth(10)}
	kube.cidr_contains(split(cluster.services, ",")[0], server)
	installs_dns
	problem := $"\{config.clusterDNS} is {server}, and kubeadm gives its DNS service {nth(10)}"
	message := $"{problem}: pods find no server, unless you run one of your own. Remove the setting."
}

# An address of the first service range, if that is of IPv4.
nth(n) := concat(".", array.concat(array.slice(bytes, 0, 3), [$"{to_number(bytes[3]) + n}"])) if {
	bytes := split(split(kube.cidr(split(cluster.services, ",")[0]).network, "/")[0], ".")
}

# What skips the add-on, or gives it another image, may well run it elsewhere.
installs_dns if {
	object.get(cluster.own_kubeadm, ["InitConfiguration", "skipPhases"], []) == []
	object.get(cluster.own_kubeadm, ["ClusterConfiguration", "dns"], {}) in {{}, {"type": "CoreDNS"}, null}
}
