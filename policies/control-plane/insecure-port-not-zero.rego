# METADATA
# title: The insecure port can only be turned off
# description: |
#   The API server stopped serving plain HTTP in 1.20, the controller manager in 1.22 and the scheduler in 1.23.
#   Until its flag was removed in 1.24, each accepted only 0.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler]
#   since: 20
#   until: 23
#   triggers: [--insecure-port, --port]
package rules.insecure_port_not_zero

import data.lib.startup

since := {"kube-apiserver": 20, "kube-controller-manager": 22, "kube-scheduler": 23}

findings contains object.union(refusal, {"fix": {"safe": false, "edits": [{"op": "remove", "setting": flag}]}}) if {
	input.minor >= since[input.component]
	some flag in ["--insecure-port", "--port"]
	input.written[flag]
	port := startup.value(flag)
	port != 0
	refusal := startup.refusal([flag], $"{flag} is {port}", "Remove the flag, and use the secure port.")
}
