# METADATA
# title: A list of address ranges is malformed
# description: |
#   The source ranges of GCE's load balancers, and the ranges that volume plugins must not reach, are lists of CIDRs.
#   The component reads the first kind whatever its cloud provider is.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager]
#   until: 30
#   triggers: [--cloud-provider-gce-*, --volume-host-cidr-denylist]
package rules.invalid_range_list

import data.lib.startup

findings contains startup.refusal([flag], $`{flag} has "{item}"`, "Give ranges such as 10.0.0.0/8.") if {
	some flag, items in lists
	some item in items
	kube.is_cidr(item) == false
}

lists[flag] := split(startup.value(flag), ",") if {
	some flag in ["--cloud-provider-gce-lb-src-cidrs", "--cloud-provider-gce-l7lb-src-cidrs"]
}

lists["--volume-host-cidr-denylist"] := input.flags["volume-host-cidr-denylist"] if input.minor <= 27
