# METADATA
# title: The API server signs its own certificate
# description: |
#   Without a certificate from the cluster's authority it makes one for itself, which clients tend to accept by
#   turning verification off.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.24]
#   security-severity: 5.9
package rules.cis_apiserver_certificate

import data.lib.cis

findings contains cis.required(
	"1.2.24", ["--tls-cert-file", "--tls-private-key-file"],
	"kube-apiserver serves a self-signed certificate",
)
