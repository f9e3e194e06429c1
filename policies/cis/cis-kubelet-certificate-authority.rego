# METADATA
# title: The API server does not verify kubelets' certificates
# description: |
#   Whoever can intercept its connection to a node can pose as the kubelet. kubeadm leaves the flag out, because
#   kubelets sign their own serving certificates until `serverTLSBootstrap` is on: turn that on first.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.5]
#   security-severity: 5.9
package rules.cis_kubelet_certificate_authority

import data.lib.cis

findings contains cis.required(
	"1.2.5", ["--kubelet-certificate-authority"],
	"kube-apiserver trusts whoever answers as a kubelet",
)
