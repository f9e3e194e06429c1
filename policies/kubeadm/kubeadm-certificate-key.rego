# METADATA
# title: The certificate key is not an AES key
# description: |
#   `certificateKey` encrypts the certificates that control-plane nodes share. It is 32 bytes, in hexadecimal. Before
#   1.29 kubeadm finds a wrong one only when it comes to upload or download them.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [documents.InitConfiguration.certificateKey, documents.JoinConfiguration.controlPlane.certificateKey]
package rules.kubeadm_certificate_key

import data.lib.kubeadm

remedy := "It is 64 hexadecimal digits; `kubeadm certs certificate-key` makes one."

wrong contains field if {
	some field in kubeadm.fields(["InitConfiguration.certificateKey", "JoinConfiguration.controlPlane.certificateKey"])
	not regex.match(`^[0-9a-fA-F]{64}$`, field.value)
}

findings contains kubeadm.malformed(field, remedy) if {
	input.minor >= 29
	some field in wrong
}

findings contains {"message": message, "level": "warning", "blame": [field.at]} if {
	input.minor < 29
	some field in wrong
	message := $"{field.name} is malformed: kubeadm may fail to share the certificates. {remedy}"
}
