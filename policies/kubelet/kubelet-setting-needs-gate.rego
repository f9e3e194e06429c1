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
#     - config.seccompDefault
#     - config.serverTLSBootstrap
#     - config.shutdownGracePeriod*
#     - config.topologyManager*
#     - config.tracing
package rules.kubelet_setting_needs_gate

findings contains finding if {
	some setting, gate in needs
	input.gates[gate] == false
	input.written[setting]
	fault := $"\{{setting}} needs the feature gate {gate}, which is off here on {input.version}"
	finding := {
		"message": $"{fault}, so kubelet refuses to start. Switch the gate on, or remove the setting.",
		"blame": [setting, $"gates.{gate}"],
		"fix": {"safe": false, "edits": [{"op": "set", "setting": $"gates.{gate}", "value": true}]},
	}
}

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
	object.get(input.config, split(field, "."), unused) != unused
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
	"seccompDefault": ["SeccompDefault", false],
	"serverTLSBootstrap": ["RotateKubeletServerCertificate", false],
	"shutdownGracePeriodByPodPriority": ["GracefulNodeShutdownBasedOnPodPriority", []],
	"topologyManagerPolicy": ["TopologyManager", "none"],
	"topologyManagerPolicyOptions": ["TopologyManagerPolicyOptions", {}],
	"topologyManagerScope": ["TopologyManager", "container"],
	"tracing": ["KubeletTracing", null],
}
