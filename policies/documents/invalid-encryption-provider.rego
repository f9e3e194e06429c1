# METADATA
# title: An encryption provider or one of its keys is malformed
# description: |
#   Each item of `providers` is exactly one provider; `identity` needs its `{}`. A key has a `name` and a `secret`
#   in base64, of 16, 24 or 32 bytes for `aescbc` and `aesgcm`, and of 32 for `secretbox`.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [documents.EncryptionConfiguration.resources]
package rules.invalid_encryption_provider

import data.lib.document
import data.lib.startup

entries[["documents.EncryptionConfiguration.resources", i, "providers", j]] := provider if {
	some i, item in input.documents.EncryptionConfiguration.resources
	some j, provider in item.providers
}

kinds := ["aescbc", "aesgcm", "secretbox", "kms", "identity"]

sizes := {"aescbc": ["16", "24", "32"], "aesgcm": ["16", "24", "32"], "secretbox": ["32"]}

keys[[at, kind, "keys", i]] := key if {
	some at, provider in entries
	some kind, _ in sizes
	some i, key in provider[kind].keys
}

generate := "Make one with: head -c 32 /dev/urandom | base64"

findings contains startup.refusal(
	[[at, kind] | some kind in kinds],
	"An item of providers holds no provider",
	"Give it aescbc, aesgcm, secretbox, kms, or identity: {}.",
) if {
	some at, provider in entries
	is_object(provider)
	count(given(provider)) == 0
}

findings contains startup.refusal(
	[[at, both[1]], [at, both[0]]],
	$"One item of providers holds both {both[0]} and {both[1]}",
	"Start each provider with a dash of its own.",
) if {
	some at, provider in entries
	both := given(provider)
	count(both) > 1
}

findings contains document.required([at, kind], provider[kind], "keys", $"The {kind} provider") if {
	some at, provider in entries
	some kind, _ in sizes
}

findings contains document.required(at, key, field, "An encryption key") if {
	some at, key in keys
	some field in ["name", "secret"]
}

findings contains startup.refusal([[at, "secret"]], "The key's secret is not base64", generate) if {
	some at, key in keys
	kube.is_base64(key.secret) == false
}

findings contains startup.refusal([[at, "secret"]], problem, generate) if {
	some at, key in keys
	key.secret != ""
	size := kube.base64_size(key.secret)
	not format_int(size, 10) in sizes[at[1]]
	problem := $"The key's secret decodes to {size} bytes, but {at[1]} takes {startup.either(sizes[at[1]])}"
}

given(provider) := [kind | some kind in kinds; is_object(provider[kind])]
