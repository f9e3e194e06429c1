# METADATA
# title: The component has no such feature gate
# description: |
#   A component exits at once on a feature gate that it does not know. kubeadm's own `featureGates` are a separate
#   set: the gates of Kubernetes go in each component's `feature-gates` argument.
# custom:
#   level: error
#   triggers: [facts.unknownGates]
package rules.unknown_feature_gate

import data.lib.image
import data.lib.names

findings contains finding if {
	some i, gate in input.facts.unknownGates
	at := ["facts.unknownGates", i]
	finding := {
		"message": $"{problem(gate)}: {names.refused}. {remedy(gate)}{image.caveat}",
		"level": image.level,
		"blame": [at],
		"fix": image.trusted(fix(gate, at)),
	}
}

elsewhere(gate) if {
	gate.cause == "unknown"
	count(gate.owners) > 0
}

problem(gate) := $"The feature gate {gate.name} is not one of {input.component}'s" if {
	elsewhere(gate)
} else := $"The feature gate {gate.name} {names.absence(gate)}"

remedy(gate) := names.waiting(gate) if {
	gate.cause == "future"
} else := "Put it in the feature-gates argument of each component that needs it." if {
	elsewhere(gate)
	input.component == "kubeadm"
} else := $"Give it to {concat(" or ", gate.owners)} only." if {
	elsewhere(gate)
} else := $"Did you mean {gate.suggestion}?" if {
	gate.suggestion != ""
} else := "Remove it."

fix(gate, at) := names.removing(at, false) if {
	spelt_right(gate)
} else := object.union(names.respelling(gate, at, ""), {"safe": true})

spelt_right(gate) if gate.cause == "future"

spelt_right(gate) if count(gate.owners) > 0
