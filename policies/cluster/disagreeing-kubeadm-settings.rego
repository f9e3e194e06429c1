# METADATA
# title: A component's setting contradicts the kubeadm field that it stands for
# description: |
#   kubeadm builds probes, certificates, kubeconfigs and the DNS add-on from its own fields. Setting a component's flag
#   or field to something else changes that component alone.
# custom:
#   level: warning
#   components: [kubeadm]
#   triggers:
#     - peers.kube-apiserver.flags.secure-port
#     - peers.kube-controller-manager.flags.cluster-cidr
#     - peers.kubelet.config.clusterDomain
#     - peers.kubelet.flags.hostname-override
package rules.disagreeing_kubeadm_settings

import data.lib.cluster

findings contains {"message": message, "blame": [setting, field]} if {
	input.provider == ""
	some [setting, value, field, name, expected, outcome] in pairs
	lower($"{value}") != lower($"{expected}")
	not "" in {value, expected}
	message := $"\{{setting}} is {value}, but {name} is {expected}: {outcome}. Make them equal."
}

pairs contains [
	"peers.kube-apiserver.flags.secure-port", input.peers["kube-apiserver"].flags["secure-port"],
	"documents.InitConfiguration.localAPIEndpoint.bindPort", "bindPort", port,
	"kubeadm probes the API server on the wrong port",
] if {
	port := object.get(input.documents.InitConfiguration, ["localAPIEndpoint", "bindPort"], 6443)
	port != 0
}

pairs contains [
	"peers.kube-controller-manager.flags.cluster-cidr", ranges,
	"documents.ClusterConfiguration.networking.podSubnet", "podSubnet", subnet,
	"nodes get ranges outside the one that kubeadm gives to add-ons",
] if {
	ranges := input.peers["kube-controller-manager"].flags["cluster-cidr"]
	subnet := input.documents.ClusterConfiguration.networking.podSubnet

	# Another rule compares the range of a kube-proxy that is configured.
	not input.peers["kube-proxy"]
	count(cluster.not_held(subnet, ranges)) > 0
}

pairs contains [
	"peers.kubelet.config.clusterDomain", trim_suffix(input.peers.kubelet.config.clusterDomain, "."),
	"documents.ClusterConfiguration.networking.dnsDomain", "dnsDomain", domain,
	"pods search a domain that the cluster's DNS does not serve",
] if {
	domain := object.get(input.documents.ClusterConfiguration, ["networking", "dnsDomain"], "cluster.local")
}

pairs contains [
	"peers.kubelet.flags.hostname-override", input.peers.kubelet.flags["hostname-override"],
	$"documents.{kind}.nodeRegistration.name", "nodeRegistration.name", name,
	"the kubelet's certificate is for another node",
] if {
	kind := [kind | some kind in ["InitConfiguration", "JoinConfiguration"]; input.documents[kind]][0]
	name := input.documents[kind].nodeRegistration.name
}
