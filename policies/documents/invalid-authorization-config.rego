# METADATA
# title: The list of authorizers is malformed
# description: |
#   An AuthorizationConfiguration lists at least one authorizer. Each has a known `type` and a name of its own, in
#   the form of a DNS name. Only `Webhook` may repeat, and it alone has a `webhook`.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [documents.AuthorizationConfiguration]
package rules.invalid_authorization_config

import data.lib.access
import data.lib.document
import data.lib.startup

root := "documents.AuthorizationConfiguration"

config := input.documents.AuthorizationConfiguration

authorizers[[root, "authorizers", i]] := authorizer if some i, authorizer in config.authorizers

findings contains document.required(root, config, "authorizers", "The AuthorizationConfiguration")

findings contains document.required(at, authorizer, key, "An authorizer") if {
	some at, authorizer in authorizers
	some key in ["type", "name"]
}

findings contains document.one_of(at, authorizer, "type", access.mode_names) if some at, authorizer in authorizers

findings contains finding if some finding in document.repeated([root, "authorizers"], config.authorizers, "name")

findings contains finding if {
	some finding in document.repeated([root, "authorizers"], config.authorizers, "type")
	config.authorizers[finding.blame[0][1]].type != "Webhook"
}

findings contains startup.refusal(
	[[at, "name"]],
	$"The authorizer's name \"{authorizer.name}\" is not a DNS name",
	"Use lower-case letters, digits, hyphens and dots.",
) if {
	some at, authorizer in authorizers
	authorizer.name != ""
	kube.is_dns_subdomain(authorizer.name) == false
}

findings contains document.required(at, authorizer, "webhook", "An authorizer of type Webhook") if {
	some at, authorizer in authorizers
	authorizer.type == "Webhook"
}

findings contains startup.refusal(
	[[at, "type"]],
	$"An authorizer of type {authorizer.type} has a webhook",
	"Remove webhook, or use the type Webhook.",
) if {
	some at, authorizer in authorizers
	is_object(authorizer.webhook)
	authorizer.type in access.mode_names
	authorizer.type != "Webhook"
}

findings contains startup.refusal(
	[[at, "type"], "--authorization-policy-file"],
	"An authorizer has the type ABAC, but --authorization-policy-file is not set",
	"Set the flag, or remove the authorizer.",
) if {
	startup.empty("--authorization-policy-file")
	some at, authorizer in authorizers
	authorizer.type == "ABAC"
}
