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

import data.lib.startup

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

findings contains {"level": "warning", "message": message, "blame": ["--node-ip"]} if {
	some address in addresses
	some key, kind in {"loopback": "loopback", "multicast": "multicast", "linkLocal": "link-local"}
	address[key] == true
	message := $"--node-ip holds the {kind} address {address.address}, which a node cannot report. Give its own."
}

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
