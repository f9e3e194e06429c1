# METADATA
# title: kubeadm join ignores a component's configuration
# description: |
#   A joining node gets the kubelet's and kube-proxy's configuration from the cluster. To change it for one node, use a
#   patch with the target `kubeletconfiguration`.
# custom:
#   level: warning
#   components: [kubeadm]
#   triggers: [facts.unjoinedDocuments]
package rules.kubeadm_ignored_document

findings contains {"message": message, "blame": [["facts.unjoinedDocuments", i]]} if {
	some i, document in input.facts.unjoinedDocuments
	problem := $"kubeadm join ignores this {document.name}, and takes the cluster's"
	message := $"{problem}. Move it to the file for kubeadm init, or use a patch."
}
