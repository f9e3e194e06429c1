# METADATA
# title: The kubelet does not renew its client certificate
# description: |
#   When the certificate expires, the node drops out of the cluster. Rotation is off by default, and kubeadm always
#   turns it on. A kubelet without a kubeconfig has no such certificate, and passes.
# custom:
#   level: warning
#   components: [kubelet]
#   profile: cis
#   tags: [security, cis, cis-4.2.10]
#   security-severity: 4.3
package rules.cis_kubelet_certificate_rotation

import data.lib.cis

findings contains cis.settable("4.2.10", field, name, true, problem) if {
	not standalone
	input.config.rotateCertificates == false
	field := "config.rotateCertificates"
	name := cis.spelling(field, "--rotate-certificates")
	problem := $"{name} is false, so kubelet never renews its client certificate"
}

standalone if {
	input.closed
	input.flags.kubeconfig == ""
}
