# METADATA
# title: A locked feature gate is set against its default
# description: Once a gate is locked, a component exits at once if it is given the other value.
# custom:
#   level: error
#   triggers: [facts.lockedGates]
package rules.locked_feature_gate

import data.lib.names

findings contains finding if {
	some i, gate in input.facts.lockedGates
	at := ["facts.lockedGates", i]
	[level, outcome] := verdict(gate)
	problem := $"The feature gate {gate.name} is locked to {gate["default"]} since {names.release(gate.since)}"
	finding := {
		"message": $"{problem}: {outcome}. Remove it.",
		"level": level,
		"blame": [at],
		"fix": names.removing(at, false),
	}
}

# From 1.32 the kubelet applies its file's gates before it looks at the flags again.
verdict(gate) := ["warning", "only a later value that overrides this one lets the component start"] if {
	gate.overridden
	not file_is_judged
} else := ["error", names.refused]

file_is_judged if {
	input.component == "kubelet"
	input.minor >= 32
}
