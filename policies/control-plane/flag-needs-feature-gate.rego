# METADATA
# title: A flag of the control plane needs a feature gate that is off
# description: |
#   A new flag often arrives behind a gate that is off by default. The component knows the flag, and refuses to
#   start until the gate is on.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler]
#   triggers: [facts.gatedSettings]
package rules.flag_needs_feature_gate

import data.lib.startup

findings contains object.union(refusal, {"fix": {"safe": false, "edits": [edit]}}) if {
	some gated in input.facts.gatedSettings
	[flag, gate] := [gated.setting, gated.gate]
	input.gates[gate] == false
	input.written[flag]
	not startup.value(flag) in {"", [], false, "0", 0, "text"}
	refusal := startup.refusal(
		[flag, $"gates.{gate}"],
		$"{flag} needs the feature gate {gate}, which is off",
		$"Add {gate}=true to --feature-gates, or remove the flag.",
	)
	edit := {"op": "set", "setting": $"gates.{gate}", "value": true}
}
