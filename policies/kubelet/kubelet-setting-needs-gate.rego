# METADATA
# title: A kubelet setting needs a feature gate that is off
# description: |
#   Some settings belong to a feature that a gate switches on. The kubelet refuses to start if one is used
#   while its gate is off. A gate in `--feature-gates` beats the same gate in the file.
# custom:
#   level: error
#   components: [kubelet]
#   triggers:
#     - --dynamic-config-dir
#     - --seccomp-default
#     - config.cpuCFSQuotaPeriod
#     - config.cpuManagerPolicyOptions
#     - config.crashLoopBackOff.maxContainerRestartPeriod
#     - config.defaultPodSysctls
#     - config.enableSystemLogQuery
#     - config.imageMaximumGCAge
#     - config.imagePullCredentialsVerificationPolicy
#     - config.memoryReservationPolicy
#     - config.memorySwap.swapBehavior
#     - config.preloadedImagesVerificationAllowlist
#     - config.rotateCertificates
#     - config.seccompDefault
#     - config.serverTLSBootstrap
#     - config.shutdownGracePeriod*
#     - config.topologyManager*
#     - config.tracing
package rules.kubelet_setting_needs_gate

import data.lib.node
import data.lib.startup

findings contains node.needs_gate(setting, gate) if some setting, gate in needs

needs["--seccomp-default"] := "SeccompDefault" if input.flags["seccomp-default"]

needs["--dynamic-config-dir"] := "DynamicKubeletConfig" if input.flags["dynamic-config-dir"] != ""

needs["config.cpuCFSQuotaPeriod"] := "CustomCPUCFSQuotaPeriod" if {
	input.minor >= 20
	kube.duration(input.config.cpuCFSQuotaPeriod) != 0.1
}

needs[$"config.{field}"] := gate if {
	some field, gate in {
		"imageMaximumGCAge": "ImageMaximumGCAge",
		"shutdownGracePeriod": "GracefulNodeShutdown",
		"shutdownGracePeriodCriticalPods": "GracefulNodeShutdown",
	}
	kube.duration(input.config[field]) > 0
}

needs[$"config.{field}"] := gate if {
	some field, [gate, unused] in gated
	startup.field(field) != unused
}

# Even an empty map counts, unless the merging of drop-ins removes it.
needs[$"config.{field}"] := gate if {
	not input.written["--config-dir"]
	some field in ["cpuManagerPolicyOptions", "topologyManagerPolicyOptions"]
	[gate, _] := gated[field]
}

# Each field's gate, and the value with which it asks nothing of the feature.
gated := {
	"cpuManagerPolicyOptions": ["CPUManagerPolicyOptions", {}],
	"crashLoopBackOff.maxContainerRestartPeriod": ["KubeletCrashLoopBackOffMax", null],
	"defaultPodSysctls": ["DefaultPodSysctls", {}],
	"enableSystemLogQuery": ["NodeLogQuery", false],
	"imagePullCredentialsVerificationPolicy": ["KubeletEnsureSecretPulledImages", ""],
	"memoryReservationPolicy": ["MemoryQoS", "None"],
	"memorySwap.swapBehavior": ["NodeSwap", ""],
	"preloadedImagesVerificationAllowlist": ["KubeletEnsureSecretPulledImages", []],
	"rotateCertificates": ["RotateKubeletClientCertificate", false],
	"seccompDefault": ["SeccompDefault", false],
	"serverTLSBootstrap": ["RotateKubeletServerCertificate", false],
	"shutdownGracePeriodByPodPriority": ["GracefulNodeShutdownBasedOnPodPriority", []],
	"topologyManagerPolicy": ["TopologyManager", "none"],
	"topologyManagerPolicyOptions": ["TopologyManagerPolicyOptions", {}],
	"topologyManagerScope": ["TopologyManager", "container"],
	"tracing": ["KubeletTracing", null],
}
