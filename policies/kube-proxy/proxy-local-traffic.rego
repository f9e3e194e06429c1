# METADATA
# title: kube-proxy cannot detect local traffic as asked
# description: |
#   `detectLocalMode` says how kube-proxy tells traffic from the node's own pods. `BridgeInterface` and
#   `InterfaceNamePrefix`, from 1.24, each need their setting under `detectLocal`.
# custom:
#   level: error
#   components: [kube-proxy]
#   since: 18
#   triggers: [config.detectLocalMode]
package rules.proxy_local_traffic

import data.lib.choices
import data.lib.startup

findings contains finding if some finding in choices.findings({"detectLocalMode": modes})

findings contains finding if {
	mode := input.config.detectLocalMode
	field := interfaces[mode]
	input.config.detectLocal[field] == ""
	problem := $"\{config.detectLocalMode} is {mode} while detectLocal.{field} is empty"
	finding := startup.refusal(["config.detectLocalMode", $"config.detectLocal.{field}"], problem, "Set it.")
}

interfaces := {"BridgeInterface": "bridgeInterface", "InterfaceNamePrefix": "interfaceNamePrefix"}

modes contains mode if some mode in ["", "ClusterCIDR", "NodeCIDR"]

modes contains mode if {
	input.minor >= 24
	some mode, _ in interfaces
}
