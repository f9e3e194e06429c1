# METADATA
# title: An image repository is malformed
# description: |
#   kubeadm adds a slash and an image's name to it. So it is a host and a path in lower case, with no scheme, tag or
#   final slash.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers:
#     - documents.ClusterConfiguration.imageRepository
#     - documents.ClusterConfiguration.dns.imageRepository
#     - documents.ClusterConfiguration.etcd.local.imageRepository
package rules.kubeadm_image_repository

import data.lib.kubeadm

segment := `[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*`

host := `(\[[0-9a-fA-F:]+\]|[a-zA-Z0-9][a-zA-Z0-9.-]*)(:\d+)?`

findings contains {"message": message, "blame": [field.at]} if {
	some field in kubeadm.fields([
		"ClusterConfiguration.imageRepository",
		"ClusterConfiguration.dns.imageRepository",
		"ClusterConfiguration.etcd.local.imageRepository",
	])
	not regex.match($`^({host}|{segment})(/{segment})*$`, field.value)
	problem := $"{field.name} cannot be \"{field.value}\": no image can be pulled from it"
	message := $"{problem}. Write a host and a path in lower case, with no scheme, tag or final slash."
}
