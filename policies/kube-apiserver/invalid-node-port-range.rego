# METADATA
# title: The range of node ports is malformed, or lacks a port that it must hold
# description: |
#   `--service-node-port-range` is `FIRST-LAST`, `FIRST+COUNT` or one port, up to 65535. It holds
#   `--kubernetes-service-node-port`, unless that is 0.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--service-node-port-range, --kubernetes-service-node-port]
package rules.invalid_node_port_range

import data.lib.bounds
import data.lib.startup

text := trim_space(input.flags["service-node-port-range"])

parts := regex.find_all_string_submatch_n(`^(\d+)(?:([-+])(\d+))?$`, text, 1)[0]

first := number(parts[1])

last := first if parts[2] == ""

last := number(parts[3]) if parts[2] == "-"

last := first + number(parts[3]) if parts[2] == "+"

number(digits) := kube.quantity(digits)

sound if {
	first <= last
	last <= 65535
}

findings contains startup.refusal(
	["--service-node-port-range"],
	$"--service-node-port-range is \"{text}\", which is not a range of ports",
	"Write it like 30000-32767.",
) if {
	text != ""
	not sound
}

findings contains startup.refusal(
	["--kubernetes-service-node-port", "--service-node-port-range"],
	$"--kubernetes-service-node-port {port} is outside --service-node-port-range {text}",
	"Choose a port in the range, or 0 for none.",
) if {
	sound
	port := input.flags["kubernetes-service-node-port"]
	port != 0
	bounds.outside(port, first, last)
}
