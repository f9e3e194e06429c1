# METADATA
# title: kubeadm cannot make keys of this kind
# description: "`encryptionAlgorithm` is one of a few key types, in capitals. ECDSA-P384 came in 1.34."
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [documents.ClusterConfiguration.encryptionAlgorithm]
package rules.kubeadm_encryption_algorithm

import data.lib.kubeadm

algorithms contains name if some name in ["ECDSA-P256", "RSA-2048", "RSA-3072", "RSA-4096"]

algorithms contains "ECDSA-P384" if input.minor >= 34

findings contains kubeadm.invalid(field, $"Use one of {concat(", ", algorithms)}.") if {
	some field in kubeadm.fields(["ClusterConfiguration.encryptionAlgorithm"])
	not field.value in algorithms
}
