# METADATA
# title: The allocator of pod ranges is unknown, or needs a cloud provider
# description: |
#   `RangeAllocator` is the only allocator that works without a built-in cloud provider, and from 1.31 there is
#   none. From 1.32 the controller manager checks the flag even if it allocates nothing.
# custom:
#   level: error
#   components: [kube-controller-manager]
#   triggers: [--cidr-allocator-type]
package rules.unavailable_cidr_allocator

import data.lib.startup

allocator := input.flags["cidr-allocator-type"]

cloud_allocators := {"CloudAllocator", "IPAMFromCluster", "IPAMFromCloud"}

findings contains startup.refusal(blame, $"--cidr-allocator-type is \"{allocator}\"", remedy) if {
	allocator != "RangeAllocator"
	remedy := "Use RangeAllocator, or leave allocation to a cloud controller manager."
}

blame := ["--cidr-allocator-type"] if {
	input.minor >= 32
	allocator != ""
} else := ["--cidr-allocator-type", "--allocate-node-cidrs", "--controllers"] if {
	input.flags["allocate-node-cidrs"]
	input.flags.controllers[0] == "*"
	not regex.match(`-node-?ipam`, concat(",", input.flags.controllers))
	not allocator in (cloud_allocators | {"MultiCIDRRangeAllocator"})
}
