# METADATA
# title: The API server accepts no client certificates
# description: |
#   Without an authority for them, kubelets and the other components cannot prove who they are with certificates.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.25]
#   security-severity: 5.3
package rules.cis_apiserver_client_ca

import data.lib.cis

findings contains cis.required(
	"1.2.25", ["--client-ca-file"],
	"kube-apiserver cannot authenticate clients by certificate",
)
