# METADATA
# title: The node's addresses cannot be used together
# description: |
#   `--node-ip` takes one address, or an IPv4 and an IPv6 address. The kubelet refuses to start with any
#   other list.
# custom:
#   level: error
#   components: [kubelet]
#   since: 20
#   triggers: [--node-ip]
package rules.node_addresses

import data.lib.startup

value := input.flags["node-ip"]

addresses := [kube.ip(trim_space(item)) | some item in split(value, ",")] if contains(value, ",")

findings contains startup.refusal(["--node-ip"], $"--node-ip is {value}", remedy) if {
	count(addresses) > 1
	not pair
	remedy := "Give one address, or a real one of each family."
}

findings contains startup.refusal(["--node-ip", setting], problem, "Give one.") if {
	pair
	[setting, reason] := single_stack
	problem := $"--node-ip has two addresses on {input.version} while {reason}"
}

pair if {
	[first, second] := addresses
	first.family != second.family
	[first.unspecified, second.unspecified] == [false, false]
}

single_stack := ["gates.IPv6DualStack", "the gate IPv6DualStack is off"] if {
	input.gates.IPv6DualStack == false
} else := ["--cloud-provider", "--cloud-provider is set"] if {
	input.minor < 29
	input.flags["cloud-provider"] != ""
	not input.gates.CloudDualStackNodeIPs == true
}
