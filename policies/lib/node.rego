# What several checks on a node's settings share.
package lib.node

import data.lib.startup

# A finding for what the kubelet starts with and the API server then refuses.
unregistered(blame, problem, remedy) := {
	"blame": blame,
	"message": $"{problem}: kubelet cannot register the node. {remedy}",
} if {
	not input.config.registerNode == false
	not input.flags["register-node"] == false
	not startup.empty("--kubeconfig")
}

# The finding with a fix that gives a setting another value.
setting(finding, name, value) := startup.mended(finding, {"op": "set", "setting": name, "value": value})

# A finding for a setting that is in use while its gate is off.
needs_gate(name, gate) := setting(startup.refusal([name, $"gates.{gate}"], problem, remedy), $"gates.{gate}", true) if {
	input.gates[gate] == false
	input.written[name]
	problem := $"\{{name}} needs the feature gate {gate}, which is off here on {input.version}"
	remedy := "Switch the gate on, or remove the setting."
}
