# METADATA
# title: A kube-proxy setting is out of range
# description: |
#   kube-proxy refuses to start with a negative limit or timeout, a sync period of zero, or a bit or score that the
#   kernel does not have. It checks the `ipvs` and `nftables` settings only in that mode.
# custom:
#   level: error
#   components: [kube-proxy]
#   triggers:
#     - config.clientConnection.burst
#     - config.configSyncPeriod
#     - config.conntrack
#     - config.iptables
#     - config.ipvs
#     - config.nftables
#     - config.oomScoreAdj
#     - config.udpIdleTimeout
package rules.proxy_value_out_of_range

import data.lib.bounds
import data.lib.startup

findings contains finding if some finding in bounds.findings(limits)

findings contains finding if {
	some section in synced
	shortest := input.config[section].minSyncPeriod
	period := input.config[section].syncPeriod
	kube.duration(period) > 0
	kube.duration(shortest) > kube.duration(period)
	[first, second] := [$"config.{section}.minSyncPeriod", $"config.{section}.syncPeriod"]
	problem := $"\{{first}} ({shortest}) is longer than \{{second}} ({period})"
	finding := startup.refusal([first, second], problem, "Shorten the first or lengthen the second.")
}

# The sections whose sync periods are checked.
synced contains input.config.mode if input.config.mode in {"iptables", "ipvs", "nftables"}

synced contains "iptables" if input.config.mode == ""

synced contains "iptables" if input.minor < 31

# The flags for iptables serve nftables too.
synced contains "iptables" if {
	input.config.mode == "nftables"
	startup.empty("--config")
}

limits[field] := limit if {
	some field, limit in {
		"configSyncPeriod": {"above": "0s"},
		"conntrack.maxPerCore": {"min": 0},
		"conntrack.min": {"min": 0},
		"conntrack.tcpCloseWaitTimeout": {"min": "0s"},
		"conntrack.tcpEstablishedTimeout": {"min": "0s"},
		"conntrack.udpStreamTimeout": {"min": "0s"},
		"conntrack.udpTimeout": {"min": "0s"},
		"iptables.masqueradeBit": {"min": 0, "max": 31},
		"oomScoreAdj": {"min": -1000, "max": 1000},
		"udpIdleTimeout": {"above": "0s"},
	}
}

limits[$"{section}.{field}"] := limit if {
	some section in synced
	some field, limit in {"syncPeriod": {"above": "0s"}, "minSyncPeriod": {"min": "0s"}}
}

limits[$"ipvs.{field}"] := {"min": "0s"} if {
	input.config.mode == "ipvs"
	some field in ["tcpTimeout", "tcpFinTimeout", "udpTimeout"]
}

# A client with a rate limit needs room for one request.
limits["clientConnection.burst"] := {"min": 1} if input.config.clientConnection.qps > 0

limits["clientConnection.burst"] := {"min": 0} if not input.config.clientConnection.qps > 0

limits["nftables.masqueradeBit"] := {"min": 0, "max": 31} if input.config.mode == "nftables"
