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

periods[field] := kube.duration(input.config[field]) if {
	not input.gates.GracefulNodeShutdown == false
	some field in ["shutdownGracePeriod", "shutdownGracePeriodCriticalPods"]
}

findings contains finding if {
	some field, seconds in periods
	seconds != 0
	seconds < 1
	finding := {
		"message": $"{field} is {input.config[field]}, so kubelet refuses to start. Make it 0s, or at least 1s.",
		"blame": [$"config.{field}"],
	}
}

findings contains finding if {
	periods.shutdownGracePeriod >= 0
	periods.shutdownGracePeriodCriticalPods > periods.shutdownGracePeriod
	finding := {
		"message": concat(" ", [
			"shutdownGracePeriodCriticalPods is longer than shutdownGracePeriod, of which it is a part,",
			"so kubelet refuses to start. Make shutdownGracePeriod the total for all pods.",
		]),
		"blame": ["config.shutdownGracePeriodCriticalPods", "config.shutdownGracePeriod"],
	}
}

findings contains finding if {
	count(input.config.shutdownGracePeriodByPodPriority) > 0
	periods.shutdownGracePeriod > 0
	finding := {
		"message": concat(" ", [
			"shutdownGracePeriodByPodPriority cannot be set beside shutdownGracePeriod,",
			"so kubelet refuses to start. Keep one of the two.",
		]),
		"blame": [["written", "config.shutdownGracePeriodByPodPriority"], "config.shutdownGracePeriod"],
	}
}
