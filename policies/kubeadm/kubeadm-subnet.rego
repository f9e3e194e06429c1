# METADATA
# title: The pod or service subnet is malformed, or has the wrong size
# description: |
#   Each is one range, or one of each IP family with a comma and no space between. The service subnet has from 16 to
#   2^20 addresses. The pod subnet holds from 1 to 2^16 node ranges, whose size kubeadm takes from the controller
#   manager's `node-cidr-mask-size-ipv4` and `-ipv6`, and not from `node-cidr-mask-size`.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers:
#     - documents.ClusterConfiguration.networking.podSubnet
#     - documents.ClusterConfiguration.networking.serviceSubnet
package rules.kubeadm_subnet

import data.lib.kubeadm

pods := kubeadm.fields(["ClusterConfiguration.networking.podSubnet"])

services := kubeadm.fields(["ClusterConfiguration.networking.serviceSubnet"])

manager := input.peers["kube-controller-manager"].flags

ranges(field) := [kube.cidr(text) | some text in split(field.value, ",")]

well_formed(field) if count({range.family | some range in ranges(field)}) == count(split(field.value, ","))

findings contains kubeadm.invalid(field, remedy) if {
	some field in (pods | services)
	not well_formed(field)
	remedy := "Give a range such as 10.96.0.0/12, or an IPv4 and an IPv6 one with only a comma between."
}

findings contains kubeadm.refusal(blame, $"{field.name} has two ranges while IPv6DualStack is off", remedy) if {
	input.gates.IPv6DualStack == false
	some field in (pods | services)
	well_formed(field)
	count(ranges(field)) == 2
	blame := [field.at, "gates.IPv6DualStack"]
	remedy := "Turn it on in featureGates, or keep one range."
}

findings contains kubeadm.refusal([field.at], problem, "Give it at least 16 addresses.") if {
	some field in (pods | services)
	some range in ranges(field)
	range.hostBits < 4
	problem := $"The range {range.network} in {field.name} is too small"
}

findings contains kubeadm.refusal([field.at], problem, remedy) if {
	input.minor >= 20
	some field in services
	some range in ranges(field)
	range.hostBits > 20
	problem := $"The range {range.network} in {field.name} is too large"
	remedy := $"Use a prefix of /{range.prefix + range.hostBits - 20} or longer."
}

findings contains kubeadm.refusal(blame, $"The range {range.network} in {field.name} {problem}", remedy) if {
	input.minor >= 21
	object.get(input.gates, "IPv6DualStack", true)
	manager["allocate-node-cidrs"] == true
	some field in pods
	some range in ranges(field)
	range.hostBits >= 4
	flag := $"node-cidr-mask-size-ipv{range.family}"
	problem := misfit(range.prefix, node_mask(flag, range.family))
	blame := [field.at, $"peers.kube-controller-manager.flags.{flag}"]
	remedy := $"Resize it, or set the controller manager's {flag}."
}

node_mask(flag, family) := {4: 24, 6: 64}[family] if {
	manager[flag] == 0
} else := manager[flag]

misfit(prefix, mask) := $"is smaller than one node's /{mask}" if prefix > mask

misfit(prefix, mask) := $"holds more than 2^16 node ranges of /{mask}" if mask - prefix > 16
