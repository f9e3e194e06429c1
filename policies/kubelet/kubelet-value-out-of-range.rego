# METADATA
# title: A kubelet setting is out of range
# description: |
#   Ports, rates, percentages, counts and some periods have limits, and the kubelet refuses to start with
#   a value beyond them. In the file, a zero mostly stands for the default; in a flag it is zero.
# custom:
#   level: error
#   components: [kubelet]
#   triggers:
#     - --minimum-container-ttl-duration
#     - --root-dir
#     - config.containerLogMaxWorkers
#     - config.containerLogMonitorInterval
#     - config.crashLoopBackOff.maxContainerRestartPeriod
#     - config.event*
#     - config.healthzPort
#     - config.imageGC*
#     - config.imageM*
#     - config.iptables*
#     - config.kubeAPI*
#     - config.max*
#     - config.memoryThrottlingFactor
#     - config.nodeLeaseDurationSeconds
#     - config.nodeStatusMaxImages
#     - config.oomScoreAdj
#     - config.podsPerCore
#     - config.port
#     - config.readOnlyPort
#     - config.registry*
#     - config.runtimeRequestTimeout
#     - config.syncFrequency
package rules.kubelet_value_out_of_range

import data.lib.bounds
import data.lib.startup

findings contains finding if some finding in bounds.findings(object.union(limits, narrower))

findings contains startup.refusal([flag], $"{flag} is negative", "Make it at least 0s.") if {
	flag := "--minimum-container-ttl-duration"
	kube.duration(startup.value(flag)) < 0
}

findings contains startup.refusal([flag], $"{flag} is empty", "Give a folder, or remove it.") if {
	flag := "--root-dir"
	startup.empty(flag)
}

# A client with a rate limit needs room for one request.
narrower["kubeAPIBurst"] := {"min": 1} if {
	startup.given("--kubeconfig")
	input.config.kubeAPIQPS > 0
}

narrower["imageMinimumGCAge"] := {"min": "0s"} if input.minor >= 36

# Each pod may need 65536 of the 32-bit user IDs. Up to 1.32 they are counted whatever the gate says.
narrower["maxPods"] := {"max": 65535} if input.minor in {30, 31, 32}

narrower["maxPods"] := {"max": 65535} if {
	input.minor >= 33
	input.gates.UserNamespacesSupport
}

limits := {
	"containerLogMaxWorkers": {"min": 1},
	"containerLogMonitorInterval": {"min": "3s"},
	"crashLoopBackOff.maxContainerRestartPeriod": {"min": "1s", "max": "5m"},
	"eventBurst": {"min": 0},
	"eventRecordQPS": {"min": 0},
	"healthzPort": {"min": 0, "max": 65535},
	"imageGCHighThresholdPercent": {"min": 0, "max": 100},
	"imageGCLowThresholdPercent": {"min": 0, "max": 100},
	"imageMaximumGCAge": {"min": "0s"},
	"iptablesDropBit": {"min": 0, "max": 31},
	"iptablesMasqueradeBit": {"min": 0, "max": 31},
	"kubeAPIBurst": {"min": 0},
	"kubeAPIQPS": {"min": 0},
	"maxOpenFiles": {"min": 1},
	"maxParallelImagePulls": {"min": 1},
	"maxPods": {"min": 0},
	"memoryThrottlingFactor": {"above": 0, "max": 1},
	"nodeLeaseDurationSeconds": {"min": 1},
	"nodeStatusMaxImages": {"min": -1},
	"oomScoreAdj": {"min": -1000, "max": 1000},
	"podsPerCore": {"min": 0},
	"port": {"min": 1, "max": 65535},
	"readOnlyPort": {"min": 0, "max": 65535},
	"registryBurst": {"min": 0},
	"registryPullQPS": {"min": 0},
	"runtimeRequestTimeout": {"above": "0s"},
	"syncFrequency": {"above": "0s"},
}
