# METADATA
# title: A control-plane node joins a cluster that has no controlPlaneEndpoint
# description: |
#   kubeadm adds a control-plane node only to a cluster that was set up with an address for all of them to share:
#   `controlPlaneEndpoint`, or `kubeadm init --control-plane-endpoint`.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [documents.JoinConfiguration.controlPlane]
package rules.join_without_endpoint

import data.lib.cluster

findings contains {"message": message, "blame": [["written", joining], unset]} if {
	input.provider == ""
	is_object(input.documents.JoinConfiguration.controlPlane)
	every setup in setups {
		lacks_endpoint(setup.it)
	}
	some one in setups
	one.it.documents.ClusterConfiguration
	unset := [documents_of(one), "ClusterConfiguration", "controlPlaneEndpoint"]
	problem := "This node joins the control plane of a cluster that is set up without controlPlaneEndpoint"
	message := $"{problem}: kubeadm join refuses. Give kubeadm init that field, or --control-plane-endpoint."
}

joining := "documents.JoinConfiguration.controlPlane"

setups := [{"it": {"documents": input.documents, "written": input.written, "sure": true}}] if {
	input.documents.ClusterConfiguration
	input.documents.InitConfiguration
} else := [other |
	some other in cluster.fellows("kubeadm")
	object.keys(other.it.documents) & {"InitConfiguration", "ClusterConfiguration"} != set()
]

lacks_endpoint(it) if not it.written["documents.ClusterConfiguration.controlPlaneEndpoint"]

lacks_endpoint(it) if it.documents.ClusterConfiguration.controlPlaneEndpoint == ""

# A node that names the first one's own address is of its cluster, wherever their files lie.
documents_of(setup) := [setup.at, "sure", "documents"] if {
	not setup.it.sure
	server := kube.host_port(input.documents.JoinConfiguration.discovery.bootstrapToken.apiServerEndpoint)
	server.host == setup.it.documents.InitConfiguration.localAPIEndpoint.advertiseAddress
} else := [setup.at, "documents"] if {
	setup.at
} else := "documents"
