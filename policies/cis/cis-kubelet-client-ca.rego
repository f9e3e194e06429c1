# METADATA
# title: The kubelet accepts no client certificates
# description: |
#   The API server proves who it is to a kubelet with a certificate, which the kubelet can check only against an
#   authority.
# custom:
#   level: warning
#   components: [kubelet]
#   profile: cis
#   tags: [security, cis, cis-4.2.3]
#   security-severity: 6.5
package rules.cis_kubelet_client_ca

import data.lib.cis

findings contains cis.missing("4.2.3", [field], [name], "kubelet cannot authenticate the API server") if {
	cis.kubelet_serves
	input.config.authentication.x509.clientCAFile == ""
	field := "config.authentication.x509.clientCAFile"
	name := cis.spelling(field, "--client-ca-file")
}
