# METADATA
# title: The API server's service range is malformed, too large or too small
# description: |
#   `--service-cluster-ip-range` is one CIDR, or one of each IP family with no space after the comma. The first has
#   at least 8 addresses. Unless the API server allocates from ServiceCIDR objects without the older bitmap, as it
#   does by default from 1.34, neither has more than 20 host bits: `/12` for IPv4 and `/108` for IPv6.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--service-cluster-ip-range]
package rules.invalid_service_cluster_ip_range

import data.lib.startup

flag := "--service-cluster-ip-range"

ranges := split(startup.value(flag), ",") if not startup.empty(flag)

findings contains startup.refusal(
	[flag],
	$"{flag} has \"{range}\", which is not a CIDR",
	"Write it like 10.96.0.0/12, with no space around a comma.",
) if {
	some range in ranges
	kube.is_cidr(range) == false
}

findings contains startup.refusal(
	[flag],
	$"{flag} has more than one IPv{family} range",
	"Keep one range of each family.",
) if {
	some family in [4, 6]
	count([range | some range in ranges; kube.cidr(range).family == family]) > 1
}

findings contains startup.refusal(
	[flag, "gates.IPv6DualStack"],
	$"{flag} has two ranges, but the gate IPv6DualStack is off",
	"Turn the gate on, or keep one range.",
) if {
	count(ranges) == 2
	input.gates.IPv6DualStack == false
}

findings contains startup.refusal([flag], $"{flag} {ranges[0]} has fewer than 8 addresses", "Use a larger range.") if {
	kube.cidr(ranges[0]).hostBits < 3
}

findings contains startup.refusal(
	array.concat([flag], bitmap_blame),
	$"{flag} {range} is too large",
	$"Use a prefix of /{shortest} or longer.",
) if {
	some range in ranges
	cidr := kube.cidr(range)
	cidr.hostBits > 20
	shortest := (cidr.prefix + cidr.hostBits) - 20
}

# The settings that keep the bitmap allocator in use; undefined if it is not.
bitmap_blame := [] if {
	input.minor < 27
} else := ["gates.MultiCIDRServiceAllocator"] if {
	input.gates.MultiCIDRServiceAllocator == false
} else := ["gates.DisableAllocatorDualWrite"] if {
	input.gates.DisableAllocatorDualWrite == false
}
