# METADATA
# title: A name for the cluster or a certificate is not a DNS name
# description: |
#   `dnsDomain` is a DNS name in lower case, with no final dot. Each subject alternative name is an IP address, a DNS
#   name or a wildcard, with no port or scheme.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers:
#     - documents.ClusterConfiguration.networking.dnsDomain
#     - documents.ClusterConfiguration.apiServer.certSANs
#     - documents.ClusterConfiguration.etcd.local.serverCertSANs
#     - documents.ClusterConfiguration.etcd.local.peerCertSANs
package rules.kubeadm_dns_name

import data.lib.kubeadm

findings contains kubeadm.invalid(field, "Give a DNS name in lower case, with no final dot.") if {
	some field in kubeadm.fields(["ClusterConfiguration.networking.dnsDomain"])
	kube.is_dns_subdomain(field.value) == false
}

findings contains kubeadm.refusal([field.at], problem, "Give an IP address or a DNS name, with no port.") if {
	some field in alternative_names
	kube.is_ip(field.value) == false
	kube.is_dns_subdomain(trim_prefix(field.value, "*.")) == false
	problem := $"{field.name} cannot hold \"{field.value}\""
}

# kubeadm puts only the API server's names in lower case.
alternative_names contains object.union(field, {"value": lower(field.value)}) if {
	some field in kubeadm.items(["ClusterConfiguration.apiServer.certSANs"])
}

alternative_names contains field if {
	some key in ["serverCertSANs", "peerCertSANs"]
	some field in kubeadm.items([$"ClusterConfiguration.etcd.local.{key}"])
}
