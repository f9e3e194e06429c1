# METADATA
# title: A bootstrap token is malformed or contradicts itself
# description: |
#   kubeadm checks each token's form, usages and groups. It fills in `ttl` and `groups` when they are left out, so
#   `expires` is always refused, and so are `usages` without `authentication`.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [documents.InitConfiguration.bootstrapTokens]
package rules.kubeadm_bootstrap_token

import data.lib.kubeadm

tokens := kubeadm.items(["InitConfiguration.bootstrapTokens"])

token_name := "--token" if {
	input.written["--token"]
} else := "This token"

findings contains kubeadm.malformed({"at": [entry.at, "token"], "name": token_name}, kubeadm.token_form) if {
	some entry in tokens
	not kubeadm.is_token(entry.value.token)
	entry.value.token != null
}

findings contains kubeadm.refusal([[entry.at, "usages", i]], problem, "Use signing or authentication.") if {
	some entry in tokens
	some i, usage in entry.value.usages
	not usage in {"signing", "authentication", null}
	problem := $"usages cannot hold \"{usage}\""
}

findings contains kubeadm.refusal([[entry.at, "usages"]], problem, "Add authentication to usages.") if {
	some entry in tokens
	count(entry.value.usages) > 0
	not "authentication" in entry.value.usages
	problem := "A token always has groups, which need the usage authentication"
}

findings contains kubeadm.refusal([[entry.at, "groups", i]], problem, remedy) if {
	some entry in tokens
	some i, group in entry.value.groups
	regex.match(`^system:bootstrappers:[a-z0-9:-]{0,255}[a-z0-9]$`, group) == false
	problem := $"groups cannot hold \"{group}\""
	remedy := "A token's group is system:bootstrappers: and a name in lower case."
}

findings contains kubeadm.refusal([[entry.at, "expires"]], problem, "Use ttl alone.") if {
	some entry in tokens
	entry.value.expires
	problem := "expires conflicts with ttl, which kubeadm sets if the file does not"
}
