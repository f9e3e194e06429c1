# METADATA
# title: etcd's heartbeat and election timeout do not fit
# description: |
#   Both are milliseconds. The election timeout must be at least five heartbeats, and at most 50000.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [--heartbeat-interval, --election-timeout]
package rules.etcd_timing

import data.lib.startup

heartbeat := input.flags["heartbeat-interval"]

election := input.flags["election-timeout"]

findings contains startup.refusal([flag], $"{flag} is 0", "Give a number of milliseconds.") if {
	some flag in ["--heartbeat-interval", "--election-timeout"]
	startup.value(flag) == 0
}

findings contains startup.refusal(["--election-timeout", "--heartbeat-interval"], problem, remedy) if {
	election > 0
	election < 5 * heartbeat
	problem := concat(" ", [
		$"--election-timeout is {election}, less than five times",
		$"--heartbeat-interval, which is {heartbeat}",
	])
	remedy := $"Raise the timeout to {5 * heartbeat} or more, or lower the interval."
}

findings contains startup.refusal(["--election-timeout"], problem, "Use 50000 milliseconds or less.") if {
	election > 50000
	problem := $"--election-timeout is {election}"
}

findings contains {"level": "warning", "blame": ["--election-timeout", "--heartbeat-interval"], "message": message} if {
	heartbeat > 0
	election >= 5 * heartbeat
	election < 50
	message := concat(" ", [
		$"--election-timeout is {election} milliseconds, not seconds, so one slow write to the disk",
		"unseats the leader. The default is 1000.",
	])
}
