# METADATA
# title: The API server's address cannot stand for the kubernetes service
# description: |
#   The API server publishes `--advertise-address` as the endpoint of the `kubernetes` service. So the address is
#   of the family of the first service range, and is not a loopback or link-local one, unless
#   `--endpoint-reconciler-type` is `none`.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--advertise-address]
package rules.invalid_advertise_address

import data.lib.startup

address := kube.ip(input.flags["advertise-address"]) if input.flags["endpoint-reconciler-type"] != "none"

findings contains startup.refusal(
	["--advertise-address", "--service-cluster-ip-range", "--endpoint-reconciler-type"],
	$"--advertise-address is IPv{address.family}, but --service-cluster-ip-range starts with an IPv{family} range",
	"Put the range of the address's family first.",
) if {
	input.minor >= 26
	address.unspecified == false
	family := kube.cidr(split(input.flags["service-cluster-ip-range"], ",")[0]).family
	family != address.family
}

findings contains {
	"level": "warning",
	"blame": ["--advertise-address", "--endpoint-reconciler-type"],
	"message": concat(" ", [
		$"--advertise-address {address.address} is local to its machine, so it cannot be an endpoint of the",
		"kubernetes service, and pods cannot reach kube-apiserver. Use an address that other machines can reach.",
	]),
} if {
	some kind in ["loopback", "linkLocal"]
	address[kind]
}
