# METADATA
# title: A credential provider's token attributes are refused
# description: |
#   `tokenAttributes` has the kubelet pass a pod's service account token to the provider. It needs the gate
#   `KubeletServiceAccountTokenForCredentialProviders`, the provider API `v1`, an audience, `requireServiceAccount`
#   and, from 1.34, a `cacheType`.
# custom:
#   level: error
#   components: [kubelet]
#   since: 33
#   triggers: [documents.CredentialProviderConfig]
package rules.credential_provider_token

import data.lib.startup

listed := input.documents.CredentialProviderConfig.providers

gate := "KubeletServiceAccountTokenForCredentialProviders"

findings contains finding if {
	some [i, path, fault, remedy, others] in faults
	place := array.concat(["documents.CredentialProviderConfig.providers", i], path)
	problem := $"A credential provider's tokenAttributes {fault}"
	finding := startup.refusal(array.concat([place], others), problem, $"{remedy}.")
}

tokens[i] := provider.tokenAttributes if some i, provider in listed

# A fault is a provider's index, a path below it, what is wrong, what to do, and the other settings to blame.
faults contains [i, ["tokenAttributes"], $"need the gate {gate}", "Switch it on", [$"gates.{gate}"]] if {
	input.gates[gate] == false
	some i, _ in tokens
}

faults contains [i, ["apiVersion"], "need another apiVersion", "Use credentialprovider.kubelet.k8s.io/v1", []] if {
	some i, _ in tokens
	listed[i].apiVersion != "credentialprovider.kubelet.k8s.io/v1"
}

faults contains [i, ["tokenAttributes", field], $"have no {field}", "Add it", []] if {
	some i, token in tokens
	some field, since in {"serviceAccountTokenAudience": 33, "requireServiceAccount": 33, "cacheType": 34}
	input.minor >= since
	object.get(token, field, "") == ""
}

faults contains [i, ["tokenAttributes", "cacheType"], fault, "Use Token or ServiceAccount", []] if {
	some i, token in tokens
	not object.get(token, "cacheType", "") in {"", "Token", "ServiceAccount"}
	fault := "have an unknown cacheType"
}

faults contains [i, ["tokenAttributes", "requireServiceAccount"], fault, "Set requireServiceAccount to true", []] if {
	some i, token in tokens
	token.requireServiceAccount == false
	count(token.requiredServiceAccountAnnotationKeys) > 0
	fault := "require annotations of a service account that is optional"
}

faults contains [i, ["tokenAttributes", field, j], $`hold the bad key "{key}"`, "Write NAME or DOMAIN/NAME", []] if {
	some [i, field, j, key] in keys
	kube.is_qualified_name(lower(key)) == false
}

faults contains [i, ["tokenAttributes", field, j], $"name the annotation {key} twice", "Keep one", []] if {
	some [i, field, j, key] in keys
	some [provider, other_field, other_j, other_key] in keys
	[provider, other_key] == [i, key]
	[other_field, other_j] < [field, j]
}

keys contains [i, field, j, key] if {
	some i, token in tokens
	some field in ["requiredServiceAccountAnnotationKeys", "optionalServiceAccountAnnotationKeys"]
	some j, key in token[field]
	is_string(key)
}
