# METADATA
# title: A feature gate is on while one that it needs is off
# description: A component checks the dependencies between its gates, defaults included, and exits if one is not met.
# custom:
#   level: error
#   triggers: [facts.gateDependencies]
package rules.feature_gate_dependency

import data.lib.startup

findings contains startup.refusal(blame, problem, $"Turn {gate.needs} on, or {gate.name} off.") if {
	some i, gate in input.facts.gateDependencies
	input.gates[gate.name] == true
	input.gates[gate.needs] == false
	blame := [["facts.gateDependencies", i], ["gates", gate.name], ["gates", gate.needs]]
	problem := $"The feature gate {gate.name} is on and needs {gate.needs}, which is off"
}
