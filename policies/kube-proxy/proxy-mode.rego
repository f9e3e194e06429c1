# METADATA
# title: kube-proxy has no such mode
# description: |
#   On Linux the modes are `iptables`, `ipvs`, `userspace` until 1.25, and `nftables` from 1.29, which needs the gate
#   `NFTablesProxyMode` to be switched on until 1.30. `kernelspace` is for Windows. Case counts.
# custom:
#   level: error
#   components: [kube-proxy]
#   triggers: [config.mode]
package rules.proxy_mode

import data.lib.choices
import data.lib.node
import data.lib.startup

findings contains finding if {
	not maybe_windows
	input.config.mode != "userspace"
	some finding in choices.findings({"mode": modes})
}

findings contains node.setting(refusal, "config.mode", "iptables") if {
	input.config.mode == "userspace"
	problem := "{config.mode} is userspace, a mode that was removed in 1.26"
	refusal := startup.refusal(["config.mode"], problem, $"Use {startup.either(sort(modes - {""}))}.")
}

findings contains node.setting(refusal, gate, true) if {
	input.config.mode == "nftables"
	input.gates.NFTablesProxyMode == false
	gate := "gates.NFTablesProxyMode"
	problem := $"\{config.mode} is nftables while the gate NFTablesProxyMode is off on {input.version}"
	refusal := startup.refusal(["config.mode", gate], problem, "Switch the gate on, or use iptables.")
}

# The modes of this minor. It is undefined if the mode is one of them.
modes := {mode | some mode in fact.allowed} if {
	some fact in input.facts.disallowedFields
	fact.setting == "config.mode"
}

maybe_windows if {
	input.config.mode == "kernelspace"
	not input.traits.linux
}
