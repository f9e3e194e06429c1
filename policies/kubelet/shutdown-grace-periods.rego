# METADATA
# title: The grace periods for a node's shutdown do not fit together
# description: |
#   `shutdownGracePeriod` is the whole time that pods get, and `shutdownGracePeriodCriticalPods` is the last part of it.
#   Each is zero or at least a second. `shutdownGracePeriodByPodPriority` is an alternative to both.
# custom:
#   level: error
#   components: [kubelet]
#   since: 20
#   triggers: [config.shutdownGracePeriod*]
package rules.shutdown_grace_periods

import data.lib.startup

periods[field] := kube.duration(input.config[field]) if {
	not input.gates.GracefulNodeShutdown == false
	some field in ["shutdownGracePeriod", "shutdownGracePeriodCriticalPods"]
}

findings contains startup.refusal([$"config.{field}"], problem, "Make it 0s, or at least 1s.") if {
	some field, seconds in periods
	seconds != 0
	seconds < 1
	problem := $"{field} is {input.config[field]}"
}

findings contains startup.refusal(
	["config.shutdownGracePeriodCriticalPods", "config.shutdownGracePeriod"],
	"shutdownGracePeriodCriticalPods is longer than shutdownGracePeriod, of which it is a part",
	"Make shutdownGracePeriod the total for all pods.",
) if {
	periods.shutdownGracePeriod >= 0
	periods.shutdownGracePeriodCriticalPods > periods.shutdownGracePeriod
}

findings contains startup.refusal(
	[startup.presence("config.shutdownGracePeriodByPodPriority"), "config.shutdownGracePeriod"],
	"shutdownGracePeriodByPodPriority cannot be set beside shutdownGracePeriod",
	"Keep one of the two.",
) if {
	count(input.config.shutdownGracePeriodByPodPriority) > 0
	periods.shutdownGracePeriod > 0
}
