# METADATA
# title: The first encryption provider is identity
# description: |
#   The API server writes with the first provider, and only reads with the others. `identity` does not encrypt, so
#   it belongs first only while encryption is being rolled out or undone.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [documents.EncryptionConfiguration.resources]
package rules.identity_provider_first

findings contains finding if {
	some i, item in input.documents.EncryptionConfiguration.resources
	is_object(item.providers[0].identity)
	count(item.providers) > 1
	finding := {
		"message": "identity is the first provider, so these resources are written to etcd unencrypted. Move it last.",
		"blame": [["documents.EncryptionConfiguration.resources", i, "providers", 0, "identity"]],
	}
}
