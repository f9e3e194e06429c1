# METADATA
# title: An endpoint of the API server is malformed
# description: |
#   `controlPlaneEndpoint` is an IP address or a DNS name in lower case, with or without a port, and with no scheme.
#   `advertiseAddress` is an IP address that other machines can reach.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers:
#     - documents.ClusterConfiguration.controlPlaneEndpoint
#     - documents.InitConfiguration.localAPIEndpoint
#     - documents.JoinConfiguration.controlPlane.localAPIEndpoint
package rules.kubeadm_endpoint

import data.lib.bounds
import data.lib.kubeadm

local(key) := kubeadm.fields([
	$"InitConfiguration.localAPIEndpoint.{key}",
	$"JoinConfiguration.controlPlane.localAPIEndpoint.{key}",
])

findings contains kubeadm.invalid(field, remedy) if {
	some field in kubeadm.fields(["ClusterConfiguration.controlPlaneEndpoint"])
	not is_endpoint(field.value)
	remedy := "Write HOST or HOST:PORT, with no scheme, a host in lower case, and a port from 1 to 65535."
}

findings contains kubeadm.invalid(field, "Give an IP address.") if {
	some field in local("advertiseAddress")
	kube.is_ip(field.value) == false
}

findings contains kubeadm.invalid(field, "Give an address that is neither link-local nor multicast.") if {
	some field in local("advertiseAddress")
	address := kube.ip(field.value)
	some kind in ["linkLocal", "multicast"]
	address[kind]
}

findings contains {"level": "warning", "message": message, "blame": [field.at]} if {
	some field in local("advertiseAddress")
	field.value == "1.2.3.4"
	problem := $"{field.name} is still 1.2.3.4, the sample that `kubeadm config print` writes"
	message := $"{problem}, so the control plane cannot listen on it. Give the node's address."
}

findings contains kubeadm.invalid(field, "Give a port from 1 to 65535.") if {
	some field in local("bindPort")
	bounds.outside(field.value, 0, 65535)
}

is_endpoint(text) if kubeadm.is_host(text)

is_endpoint(text) if {
	endpoint := kube.host_port(text)
	kubeadm.is_host(endpoint.host)
	is_port(endpoint)
}

is_port(endpoint) if endpoint.port == ""

is_port(endpoint) if {
	endpoint.number >= 1
	endpoint.number <= 65535
}
