# METADATA
# title: RKE2 has no such profile
# description: |
#   RKE2 exits on a `profile` that its release does not have. `cis` came in 1.25, and `cis-1.23` went in 1.30.
# custom:
#   level: error
#   components: [rke2]
#   triggers: [facts.refusedValues]
package rules.unknown_profile

findings contains finding if {
	some i, profile in input.facts.refusedValues
	at := ["facts.refusedValues", i]
	problem := $"There is no profile {profile.value} on {input.version}"
	finding := {
		"message": $"{problem}: rke2 refuses to start. Use {profile.suggestion}.",
		"blame": [at],
		"fix": {"safe": false, "edits": [{"op": "set", "setting": at, "value": profile.suggestion}]},
	}
}
