# METADATA
# title: The API server has no certificate to show to kubelets
# description: |
#   Without a client certificate its requests for logs and `exec` are anonymous, and work only on kubelets that let
#   anyone in.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.4]
#   security-severity: 6.5
package rules.cis_kubelet_client_certificate

import data.lib.cis

findings contains cis.required(
	"1.2.4", ["--kubelet-client-certificate", "--kubelet-client-key"],
	"kube-apiserver calls kubelets anonymously",
)
