# METADATA
# title: The controller manager cannot give nodes their pod ranges
# description: |
#   With `--allocate-node-cidrs`, each node gets a part of each range in `--cluster-cidr`: by default a `/24` of an
#   IPv4 range and a `/64` of an IPv6 one. There is at most one range of each family. A part is no larger than its
#   range, and an IPv6 range has at most 65,536 of them. `--node-cidr-mask-size` is for a cluster of one family.
# custom:
#   level: error
#   components: [kube-controller-manager]
#   triggers: [
#     --allocate-node-cidrs, --cluster-cidr, --node-cidr-mask-size*, --service-cluster-ip-range,
#     --cidr-allocator-type,
#     ]
package rules.invalid_node_cidr_allocation

import data.lib.controllers
import data.lib.startup

allocates if {
	input.flags["allocate-node-cidrs"]
	controllers.runs(["nodeipam", "node-ipam-controller"])
}

by_range if {
	allocates
	input.flags["cidr-allocator-type"] == "RangeAllocator"
}

ranges := split(trim_space(input.flags["cluster-cidr"]), ",") if by_range

cidrs := [kube.cidr(range) | some range in ranges]

families contains cidr.family if some cidr in cidrs

findings contains refusal(["--allocate-node-cidrs", "--cluster-cidr"], problem, "Set it to the range of the pods.") if {
	ranges == [""]
	problem := "--allocate-node-cidrs is on, but --cluster-cidr is not set"
}

findings contains refusal(["--cluster-cidr"], $"--cluster-cidr has \"{range}\", which is not a CIDR", remedy) if {
	ranges != [""]
	some range in ranges
	not kube.is_cidr(range)
	remedy := "Write it like 10.244.0.0/16, with no space around a comma."
}

findings contains refusal([flag], $"{flag} has more than one IPv{family} range", "Keep one range of each family.") if {
	allocates
	some flag in ["--cluster-cidr", "--service-cluster-ip-range"]
	some family in [4, 6]
	count([range | some range in split(startup.value(flag), ","); kube.cidr(range).family == family]) > 1
}

findings contains refusal(["--cluster-cidr", "gates.IPv6DualStack"], problem, "Turn the gate on, or keep one.") if {
	count(families) == 2
	input.gates.IPv6DualStack == false
	problem := "--cluster-cidr has two ranges, but the gate IPv6DualStack is off"
}

findings contains refusal([flag, "--cluster-cidr"], $"{flag} {problem}", remedy) if {
	some [flag, problem, remedy] in misplaced_masks
}

findings contains refusal(blame, $"--cluster-cidr {cidr.network} {problem}", $"Change the range, or {flag}.") if {
	count(misplaced_masks) == 0
	some cidr in cidrs
	[flag, size] := node_mask(cidr.family)
	problem := mask_problem(cidr, size)
	blame := ["--cluster-cidr", flag, "--node-cidr-mask-size"]
}

findings contains startup.refusal([flag], $"{flag} has more than two ranges", "Keep one range of each family.") if {
	not allocates
	flag := "--service-cluster-ip-range"
	count(split(startup.value(flag), ",")) > 2
}

misplaced_masks contains ["--node-cidr-mask-size", "is set for a cluster of two families", remedy] if {
	count(families) == 2
	mask("") != 0
	input.minor >= 21
	remedy := "Use --node-cidr-mask-size-ipv4 and --node-cidr-mask-size-ipv6."
}

misplaced_masks contains [$"--node-cidr-mask-size-ipv{family}", problem, "Remove it."] if {
	count(families) == 1
	checks_single_stack
	some family in [4, 6]
	mask($"-ipv{family}") != 0
	not is_generated($"node-cidr-mask-size-ipv{family}")
	problem := single_stack_problem(family)
}

misplaced_masks contains ["--node-cidr-mask-size", $"is set beside {input.launcher}'s own {name}", "Remove it."] if {
	count(families) == 1
	mask("") != 0
	some name in ["node-cidr-mask-size-ipv4", "node-cidr-mask-size-ipv6"]
	is_generated(name)
}

is_generated(name) if {
	some arg in input.facts.args
	[arg.name, arg.generated] == [name, true]
}

checks_single_stack if input.minor >= 20

checks_single_stack if input.gates.IPv6DualStack == false

single_stack_problem(family) := $"is set, but --cluster-cidr has no IPv{family} range" if {
	not family in families
} else := "is only for a cluster of two families before 1.23" if {
	input.minor < 23
} else := "is set beside --node-cidr-mask-size" if {
	mask("") != 0
}

mask(suffix) := input.flags[$"node-cidr-mask-size{suffix}"]

node_mask(family) := ["--node-cidr-mask-size", mask("")] if {
	mask("") != 0
} else := [$"--node-cidr-mask-size-ipv{family}", mask($"-ipv{family}")] if {
	mask($"-ipv{family}") != 0
} else := [$"--node-cidr-mask-size-ipv{family}", {4: 24, 6: 64}[family]]

mask_problem(cidr, size) := $"is smaller than the /{size} that each node gets" if {
	size < cidr.prefix
} else := $"has over 65,536 parts of /{size}" if {
	cidr.family == 6
	size - cidr.prefix > 16
}

refusal(blame, problem, remedy) := startup.refusal(
	array.concat(blame, ["--allocate-node-cidrs", "--controllers", "--cidr-allocator-type"]),
	problem,
	remedy,
)
