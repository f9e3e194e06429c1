# METADATA
# title: The memory reserved on NUMA nodes is refused
# description: |
#   `reservedMemory` gives, for each NUMA node, amounts of `memory` and `hugepages-SIZE`. As a flag it reads
#   `0:memory=1Gi,hugepages-2Mi=64Mi;1:memory=1Gi`. Under the memory manager's `Static` policy, the memory must add up
#   to exactly what `kubeReserved`, `systemReserved` and the hard eviction threshold (100Mi by default) keep back.
# custom:
#   level: error
#   components: [kubelet]
#   since: 21
#   triggers: [config.reservedMemory, --reserved-memory, config.memoryManagerPolicy]
package rules.reserved_memory

import data.lib.startup

findings contains startup.refusal([["facts.args", i]], problem, remedy) if {
	some i, arg in input.facts.args
	arg.name == "reserved-memory"
	arg.value != ""
	some part in parts(arg.value)
	not well_formed(part)
	problem := $`--reserved-memory cannot hold "{part}" on {input.version}`
	remedy := "Write it like 0:memory=1Gi, and repeat the flag for each NUMA node."
}

findings contains startup.refusal([["config.reservedMemory", i, "limits", resource]], problem, "Remove it.") if {
	some [i, resource, fault] in faults
	problem := $"\{config.reservedMemory} reserves {resource} {fault}"
}

findings contains startup.refusal(blame, $"{total} while {others}", "Make them equal.") if {
	static
	listed > 0
	listed != kept
	blame := array.concat(["config.reservedMemory", "config.memoryManagerPolicy"], sources)
	total := $"Under the Static policy, \{config.reservedMemory} adds up to {listed / 1048576}Mi of memory"
	others := $"kubeReserved, systemReserved and evictionHard keep back {kept / 1048576}Mi"
}

findings contains startup.refusal(["config.memoryManagerPolicy", "config.reservedMemory"], problem, remedy) if {
	static
	listed == 0
	problem := "{config.memoryManagerPolicy} is Static and reservedMemory holds no memory"
	remedy := "Reserve as much as kubeReserved, systemReserved and evictionHard keep back."
}

parts(value) := split(value, ";") if {
	input.minor >= 24
} else := [value]

well_formed(part) if {
	[node, limits] := split(part, ":")
	regex.match(`^[+-]?\d+$`, node)
	every limit in split(limits, ",") {
		[resource, amount] := split(limit, "=")
		is_memory(resource)
		kube.is_quantity(amount)
	}
}

is_memory(resource) if regex.match(`^(memory$|hugepages-)`, resource)

faults contains [i, resource, "where only memory and huge pages can be"] if {
	some i, entry in input.config.reservedMemory
	some resource, _ in entry.limits
	not is_memory(resource)
}

faults contains [i, resource, "in an amount of zero"] if {
	some i, entry in input.config.reservedMemory
	some resource, amount in entry.limits
	bytes(amount) == 0
}

faults contains [i, resource, $"on NUMA node {entry.numaNode} a second time"] if {
	some i, entry in input.config.reservedMemory
	some earlier in array.slice(input.config.reservedMemory, 0, i)
	earlier.numaNode == entry.numaNode
	some resource, _ in entry.limits
	earlier.limits[resource]
}

static if {
	input.config.memoryManagerPolicy == "Static"
	not input.gates.MemoryManager == false
}

bytes(amount) := round(kube.quantity($"{amount}"))

listed := sum([bytes(amount) | amount := input.config.reservedMemory[_].limits.memory])

sources := ["config.kubeReserved.memory", "config.systemReserved.memory", ["config.evictionHard", "memory.available"]]

# It is undefined for a threshold in percent, which depends on the machine.
kept := sum([
	bytes(object.get(input.config, ["kubeReserved", "memory"], 0)),
	bytes(object.get(input.config, ["systemReserved", "memory"], 0)),
	bytes(threshold),
])

threshold := 0 if {
	input.flags["experimental-allocatable-ignore-eviction"] == true
} else := object.get(input.config, ["evictionHard", "memory.available"], 0)
