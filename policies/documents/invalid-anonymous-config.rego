# METADATA
# title: The anonymous section of the authentication file cannot be used
# description: |
#   `anonymous.conditions` limits anonymous requests to some paths, so it needs `enabled: true`. In 1.31 the whole
#   section needs the feature gate `AnonymousAuthConfigurableEndpoints`.
# custom:
#   level: error
#   components: [kube-apiserver]
#   since: 31
#   triggers: [documents.AuthenticationConfiguration.anonymous]
package rules.invalid_anonymous_config

import data.lib.startup

at := "documents.AuthenticationConfiguration.anonymous"

anonymous := input.documents.AuthenticationConfiguration.anonymous

findings contains startup.refusal(
	[[at, "enabled"], [at, "conditions"]],
	"anonymous has conditions, but is not enabled",
	"Set enabled to true, or remove the conditions.",
) if {
	count(anonymous.conditions) > 0
	not anonymous.enabled
}

findings contains startup.mended(finding, {"op": "set", "setting": $"gates.{gate}", "value": true}) if {
	gate := "AnonymousAuthConfigurableEndpoints"
	input.gates[gate] == false
	is_object(anonymous)
	finding := startup.refusal(
		[at, $"gates.{gate}"],
		$"anonymous needs the feature gate {gate}, which is off",
		$"Add {gate}=true to --feature-gates, or use --anonymous-auth instead.",
	)
}
