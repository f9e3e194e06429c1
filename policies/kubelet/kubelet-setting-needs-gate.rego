# METADATA
# title: A kubelet setting needs a feature gate that is off
# description: |
#   Some settings belong to a feature that a gate switches on. The kubelet refuses to start if one is used
#   while its gate is off. A gate in `--feature-gates` beats the same gate in the file.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [facts.gatedSettings]
package rules.kubelet_setting_needs_gate

import data.lib.node
import data.lib.startup

findings contains node.needs_gate(gated.setting, gated.gate) if {
	some gated in input.facts.gatedSettings
	in_use(gated.setting, json.unmarshal(gated.idle))
}

in_use(setting, idle) if {
	not is_number(idle)
	value(setting) != idle
}

# The idle value of a duration is a number of seconds.
in_use(setting, 0) if kube.duration(value(setting)) > 0

in_use(setting, idle) if {
	is_number(idle)
	idle > 0
	kube.duration(value(setting)) != idle
}

# Even an empty map of a manager's options counts, unless the merging of drop-ins removes it.
in_use(setting, _) if {
	endswith(setting, "ManagerPolicyOptions")
	not input.written["--config-dir"]
}

value(setting) := startup.value(setting) if {
	startswith(setting, "--")
} else := startup.field(trim_prefix(setting, "config."))
