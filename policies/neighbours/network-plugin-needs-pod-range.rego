# METADATA
# title: The network plugin needs a pod range, and the cluster has none
# description: |
#   Flannel, Cilium with the IPAM mode `kubernetes` and Calico with `host-local` use the range that the controller
#   manager gives each node, and wait or exit without one. Calico's operator asks for `podSubnet` in a cluster that
#   kubeadm has made. A cloud controller, or a patch of each Node, may give the ranges instead.
# custom:
#   level: warning
#   components: [flannel, calico, cilium]
#   triggers: [cluster.kube-controller-manager]
package rules.network_plugin_needs_pod_range

import data.lib.network

findings contains {"message": message, "blame": ["config.ipam", network.allocates.blame]} if {
	network.is_alone
	input.config.ipam == "kubernetes"
	siblings_agree
	network.allocates.value == false
	not has_cloud_controller
	problem := $"{network.plugin} needs each node's podCIDR, and the controller manager assigns none"
	message := $"{problem}: no pod gets a network. {remedy}."
}

findings contains {"message": message, "blame": ["config.form", network.pods.blame]} if {
	network.is_alone
	[input.config.form, input.config.ipam] == ["operator", "calico"]
	input.cluster.kubeadm
	network.pods.value == ""
	problem := "Calico's operator needs podSubnet in kubeadm's configuration, and the cluster has none"
	message := $"{problem}: it does not install Calico. {remedy}."
}

siblings_agree if {
	every other in network.siblings {
		other.ipam == "kubernetes"
	}
}

remedy := "Give kubeadm the pod range as podSubnet or --pod-network-cidr" if {
	input.cluster.kubeadm
} else := "Give it --allocate-node-cidrs=true and --cluster-cidr"

has_cloud_controller if input.cluster["kube-controller-manager"][_].flags["cloud-provider"] == "external"
