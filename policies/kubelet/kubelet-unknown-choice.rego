# METADATA
# title: A kubelet setting is not one of its choices
# description: |
#   Modes and policies take one of a few words, in which case counts: the CPU manager's policy is `static`,
#   and the memory manager's is `Static`. The kubelet refuses to start with any other.
# custom:
#   level: error
#   components: [kubelet]
#   triggers:
#     - config.configMapAndSecretChangeDetectionStrategy
#     - config.cpuManagerPolicy
#     - config.hairpinMode
#     - config.imagePullCredentialsVerificationPolicy
#     - config.memoryManagerPolicy
#     - config.memoryReservationPolicy
#     - config.memorySwap.swapBehavior
#     - config.topologyManagerPolicy
#     - config.topologyManagerScope
package rules.kubelet_unknown_choice

import data.lib.choices

findings contains finding if some finding in choices.findings(allowed)

allowed["hairpinMode"] := ["promiscuous-bridge", "hairpin-veth", "none"]

allowed["topologyManagerPolicy"] := ["none", "best-effort", "restricted", "single-numa-node"]

allowed["topologyManagerScope"] := ["container", "pod"]

allowed["configMapAndSecretChangeDetectionStrategy"] := ["Get", "Cache", "Watch"] if input.written["--kubeconfig"]

allowed["cpuManagerPolicy"] := ["none", "static"] if not input.gates.CPUManager == false

# BestEffort is the policy of Windows nodes.
allowed["memoryManagerPolicy"] := ["None", "Static"] if {
	not input.gates.MemoryManager == false
	not input.gates.WindowsCPUAndMemoryAffinity == true
}

allowed["memoryReservationPolicy"] := ["", "None", "TieredReservation"]

allowed["memorySwap.swapBehavior"] := ["", "LimitedSwap", "UnlimitedSwap"] if input.minor < 30

allowed["memorySwap.swapBehavior"] := ["", "LimitedSwap", "NoSwap"] if input.minor >= 30

allowed["imagePullCredentialsVerificationPolicy"] := [
	"",
	"NeverVerify",
	"NeverVerifyPreloadedImages",
	"NeverVerifyAllowlistedImages",
	"AlwaysVerify",
]
