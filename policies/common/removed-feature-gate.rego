# METADATA
# title: The feature gate has been removed
# description: |
#   A gate goes a few releases after its feature becomes stable or is dropped. A component exits at once if it is
#   still named, whatever its value.
# custom:
#   level: error
#   triggers: [facts.removedGates]
package rules.removed_feature_gate

import data.lib.image
import data.lib.names

findings contains finding if {
	some i, gate in input.facts.removedGates
	at := ["facts.removedGates", i]
	finding := {
		"message": $"The feature gate {gate.name} {names.gone(gate)}: {names.refused}. {remedy(gate)}{image.caveat}",
		"level": image.level,
		"blame": [at],
		"fix": image.trusted(names.removing(at, gate.wasDefault)),
	}
}

remedy(gate) := "Remove it; the feature is always on." if {
	gate.stage == "ga"
} else := "Remove it."
