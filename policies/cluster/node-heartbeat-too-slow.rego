# METADATA
# title: The controller manager gives up on a node between two of its heartbeats
# description: |
#   A kubelet renews its lease every quarter of `nodeLeaseDurationSeconds`, which is every 10 seconds by default. It
#   sends an unchanged status every 5 minutes, unless its file says otherwise. If `--node-monitor-grace-period` is no
#   longer than that, healthy nodes turn NotReady again and again.
# custom:
#   level: warning
#   components: [kube-controller-manager]
#   triggers: [--node-monitor-grace-period, cluster.kubelet.config.nodeLeaseDurationSeconds]
package rules.node_heartbeat_too_slow

import data.lib.cluster

findings contains {"message": message, "blame": array.concat(["--node-monitor-grace-period"], slow[0].blame)} if {
	grace := input.flags["node-monitor-grace-period"]
	slow := [beat | some beat in heartbeats; kube.duration(grace) <= beat.seconds]
	count(slow) == count(heartbeats)
	problem := $"--node-monitor-grace-period is {grace}, and a kubelet renews its node's lease every {slow[0].seconds}s"
	message := $"{problem}: healthy nodes turn NotReady. Lengthen the period, or lower nodeLeaseDurationSeconds."
}

heartbeats := [{"seconds": seconds, "blame": [[other.at, "config", "nodeLeaseDurationSeconds"]]} |
	some other in cluster.fellows("kubelet")
	seconds := min([other.it.config.nodeLeaseDurationSeconds / 4, report_period(other.it)])
] if {
	input.cluster.kubelet
} else := [{"seconds": 10, "blame": []}]

# The period of updates stands in for that of reports only if it is given in the file.
report_period(it) := kube.duration(it.config.nodeStatusReportFrequency) if {
	it.written["config.nodeStatusReportFrequency"]
} else := kube.duration(it.config.nodeStatusUpdateFrequency) if {
	it.written["config.nodeStatusUpdateFrequency"] == "nodeStatusUpdateFrequency"
} else := 300
