# METADATA
# title: A webhook authorizer is incomplete or malformed
# description: |
#   A `webhook` has a `timeout` of up to 30 seconds, a `subjectAccessReviewVersion`, a `failurePolicy`, and a
#   `connectionInfo` that names a kubeconfig by its absolute path. Up to 64 distinct `matchConditions` may narrow it.
#   Each is a CEL predicate on `request`, the spec of a v1 SubjectAccessReview.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [documents.AuthorizationConfiguration.authorizers]
package rules.invalid_authorization_webhook

import data.lib.document
import data.lib.expression
import data.lib.startup

webhooks[["documents.AuthorizationConfiguration.authorizers", i, "webhook"]] := authorizer.webhook if {
	some i, authorizer in input.documents.AuthorizationConfiguration.authorizers
	authorizer.type == "Webhook"
	is_object(authorizer.webhook)
}

connections[[at, "connectionInfo"]] := webhook.connectionInfo if some at, webhook in webhooks

conditions[[at, "matchConditions", i]] := condition if {
	some at, webhook in webhooks
	some i, condition in webhook.matchConditions
}

choices := {
	"subjectAccessReviewVersion": ["v1", "v1beta1"],
	"matchConditionSubjectAccessReviewVersion": ["v1"],
	"failurePolicy": ["NoOpinion", "Deny"],
}

findings contains document.required(at, webhook, key, "The webhook") if {
	some at, webhook in webhooks
	some key in ["timeout", "subjectAccessReviewVersion", "failurePolicy", "connectionInfo"]
}

findings contains document.one_of(at, webhook, key, allowed) if {
	some at, webhook in webhooks
	some key, allowed in choices
}

findings contains startup.refusal([[at, "timeout"]], $"timeout is {webhook.timeout}", "Use up to 30s, but not 0.") if {
	some at, webhook in webhooks
	refused_timeout(kube.duration(webhook.timeout))
}

findings contains startup.refusal([[at, key]], $"{key} is negative", "Give a positive duration.") if {
	some at, webhook in webhooks
	some key in ["authorizedTTL", "unauthorizedTTL"]
	kube.duration(webhook[key]) < 0
}

findings contains document.required(at, connection, "type", "connectionInfo") if some at, connection in connections

# The format also has InClusterConfig, which only other API servers implement.
findings contains document.one_of(at, connection, "type", ["KubeConfigFile"]) if some at, connection in connections

findings contains document.required(at, connection, "kubeConfigFile", "connectionInfo") if {
	some at, connection in connections
	connection.type == "KubeConfigFile"
}

findings contains document.absolute(at, connection, "kubeConfigFile") if some at, connection in connections

findings contains document.required(at, webhook, key, "A webhook with matchConditions") if {
	some at, webhook in webhooks
	document.filled(webhook, "matchConditions")
	key := "matchConditionSubjectAccessReviewVersion"
}

findings contains document.at_most(at, webhook, "matchConditions", 64) if some at, webhook in webhooks

findings contains finding if {
	some at, webhook in webhooks
	some finding in document.repeated([at, "matchConditions"], webhook.matchConditions, "expression")
}

findings contains document.required(at, condition, "expression", "A match condition") if {
	some at, condition in conditions
}

findings contains expression.fault(at, condition, "expression", "request", "bool") if {
	some at, condition in conditions
}

refused_timeout(seconds) if seconds <= 0

refused_timeout(seconds) if seconds > 30
