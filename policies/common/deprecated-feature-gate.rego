# METADATA
# title: A feature gate is set although it is stable or deprecated
# description: The gate will be removed, and from that release on a component that names it does not start.
# custom:
#   level: warning
#   triggers: [facts.deprecatedGates]
package rules.deprecated_feature_gate

import data.lib.image
import data.lib.names

findings contains finding if {
	some i, gate in input.facts.deprecatedGates
	at := ["facts.deprecatedGates", i]
	state := {"ga": "stable", "deprecated": "deprecated"}[gate.stage]
	finding := {
		"message": $"The feature gate {gate.name} is {state} on {names.target}{names.removal(gate)}. {remedy(gate)}",
		"blame": [at],
		"fix": image.trusted(names.removing(at, gate.same)),
	}
}

remedy(gate) := "It has this value anyway; remove it." if {
	gate.same
} else := $"Prepare to run with it {gate["default"]}, and remove it."
