# METADATA
# title: The kubelet cannot enforce node allocatable as asked
# description: |
#   `enforceNodeAllocatable` lists what the kubelet limits with cgroups: `pods`, `system-reserved`, `kube-reserved`
#   (from 1.32 also their `-compressible` forms), or just `none`. Any limit needs `cgroupsPerQOS`, and a reservation
#   needs the name of its cgroup. The list defaults to `pods`.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [config.enforceNodeAllocatable, config.cgroupsPerQOS]
package rules.node_allocatable_enforcement

import data.lib.startup

list := "config.enforceNodeAllocatable"

items := input.config.enforceNodeAllocatable

findings contains finding if {
	some [i, fault, remedy, others] in faults
	item := items[i]
	is_string(item)
	blame := array.concat([[list, i]], others)
	finding := startup.refusal(blame, $`\{{list}} holds "{item}"{fault}`, $"{remedy}.")
}

# A fault is an item's index, what is wrong, what to do, and the other settings to blame.
faults contains [i, $", which {input.version} does not know", $"Use one of: {concat(", ", known)}", []] if {
	some i, item in items
	not item in known
}

faults contains [i, " beside other items", "Remove it, or remove the others", []] if {
	count(items) > 1
	some i, "none" in items
}

faults contains [i, " twice", "Remove one", []] if {
	input.minor >= 31
	some i, item in items
	item in array.slice(items, 0, i)
}

faults contains [i, $` beside "{whole}"`, "Keep one of the two", []] if {
	some i, item in items
	item in known
	some whole in items
	item == $"{whole}-compressible"
}

faults contains [i, $" while {field} is empty", "Name the cgroup of those processes", [$"config.{field}"]] if {
	some i, item in items
	item in known
	field := cgroups[trim_suffix(item, "-compressible")]
	input.config[field] == ""
}

faults contains [0, " while {config.cgroupsPerQOS} is false", "Empty the list", ["config.cgroupsPerQOS"]] if {
	input.config.cgroupsPerQOS == false
	not harmless
}

harmless if {
	input.minor >= 31
	items == ["none"]
}

cgroups := {"system-reserved": "systemReservedCgroup", "kube-reserved": "kubeReservedCgroup"}

known contains item if some item in ["pods", "system-reserved", "kube-reserved", "none"]

known contains $"{item}-compressible" if {
	input.minor >= 32
	some item, _ in cgroups
}
