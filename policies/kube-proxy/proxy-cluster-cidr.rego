# METADATA
# title: kube-proxy's pod range is refused
# description: |
#   `clusterCIDR` is one range, or an IPv4 and an IPv6 range with a comma and no space between them. From 1.31
#   kube-proxy reads it only if `detectLocalMode` is `ClusterCIDR`, which is the default.
# custom:
#   level: error
#   components: [kube-proxy]
#   triggers: [config.clusterCIDR]
package rules.proxy_cluster_cidr

import data.lib.startup

value := input.config.clusterCIDR

ranges := split(value, ",")

findings contains finding if {
	value != ""
	checked
	[remedy, others] := fault
	blame := array.concat(["config.clusterCIDR"], others)
	finding := startup.refusal(blame, $`\{config.clusterCIDR} is "{value}"`, remedy)
}

findings contains startup.mended(refusal, {"op": "remove", "setting": "--cluster-cidr"}) if {
	input.minor >= 31
	checked
	input.written["--cluster-cidr"]
	startup.empty("--cluster-cidr")
	startup.empty("--config")
	blame := ["--cluster-cidr", "--config"]
	refusal := startup.refusal(blame, $"--cluster-cidr is empty on {input.version}", "Give a range, or remove it.")
}

checked if input.minor < 31

checked if input.config.detectLocalMode in {"", "ClusterCIDR"}

fault := ["Write each range like 10.244.0.0/16, without spaces.", []] if {
	some range in ranges
	kube.is_cidr(range) == false
} else := ["Give one range, or an IPv4 and an IPv6 one.", []] if {
	count({kube.cidr(range).family | some range in ranges}) < count(ranges)
} else := ["Give one range, or switch on the gate IPv6DualStack.", ["gates.IPv6DualStack"]] if {
	count(ranges) > 1
	input.gates.IPv6DualStack == false
}
