# METADATA
# title: The node's addresses cannot be used
# description: |
#   `--node-ip` takes one address, or from 1.20 an IPv4 and an IPv6 address. The kubelet refuses to start with any
#   other list. It passes over whatever is no address, such as a host name or a range, and picks one itself.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [--node-ip]
package rules.node_addresses

value := input.flags["node-ip"]

items := [trim_space(item) | value != ""; some item in split(value, ",")] if input.minor >= 20

items := [value | value != ""] if input.minor < 20

addresses := [kube.ip(item) | some item in items]

findings contains finding if {
	some item in items
	kube.is_ip(item) == false
	finding := {
		"level": "warning",
		"message": $`--node-ip holds "{item}", which is no IP address, so kubelet ignores it. Give a bare address.`,
		"blame": ["--node-ip"],
	}
}

findings contains finding if {
	count(addresses) > 1
	not pair
	finding := {
		"message": $"--node-ip is {value}, so kubelet refuses to start. Give one address, or a real one of each family.",
		"blame": ["--node-ip"],
	}
}

findings contains finding if {
	pair
	[setting, reason] := single_stack
	finding := {
		"message": $"--node-ip has two addresses while {reason}, so kubelet {input.version} refuses to start. Give one.",
		"blame": ["--node-ip", setting],
	}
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
