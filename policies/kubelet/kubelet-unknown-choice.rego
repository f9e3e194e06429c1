# METADATA
# title: A kubelet setting is not one of its choices
# description: |
#   Modes and policies take one of a few words, in which case counts: the CPU manager's policy is `static`,
#   and the memory manager's is `Static`. The kubelet refuses to start with any other.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [facts.disallowedFields]
package rules.kubelet_unknown_choice

import data.lib.choices

findings contains finding if some finding in choices.findings(allowed)

allowed[field] := fact.allowed if {
	some fact in input.facts.disallowedFields
	field := trim_prefix(fact.setting, "config.")
	not unchecked(field)
}

unchecked("configMapAndSecretChangeDetectionStrategy") if not input.written["--kubeconfig"]

unchecked("cpuManagerPolicy") if input.gates.CPUManager == false

unchecked("memoryManagerPolicy") if input.gates.MemoryManager == false

# Windows nodes have a policy of their own, BestEffort.
unchecked("memoryManagerPolicy") if input.gates.WindowsCPUAndMemoryAffinity == true
