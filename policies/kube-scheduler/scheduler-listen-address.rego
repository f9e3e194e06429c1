# METADATA
# title: The scheduler's insecure address is malformed, or can only be turned off
# description: |
#   The older formats of the scheduler's file have `healthzBindAddress` and `metricsBindAddress`, each an IP address
#   and a port. From 1.23 the scheduler serves no plain HTTP, and accepts only port 0.
# custom:
#   level: error
#   components: [kube-scheduler]
#   until: 27
#   triggers: [config.healthzBindAddress, config.metricsBindAddress]
package rules.scheduler_listen_address

import data.lib.startup

addresses[field] := input.config[field] if {
	some field in ["healthzBindAddress", "metricsBindAddress"]
	input.written[$"config.{field}"]
	input.config[field] != ""
}

findings contains startup.mended(finding, {"op": "remove", "setting": setting}) if {
	input.minor >= 23
	some field, address in addresses
	kube.host_port(address).number != 0
	setting := $"config.{field}"
	finding := startup.refusal([setting], $"{field} has a port other than 0", "Remove it, and use the secure port.")
}

findings contains startup.refusal([$"config.{field}"], $"{field} has no IP address", "Write it like 0.0.0.0:0.") if {
	some field, address in addresses
	host := kube.host_port(address).host
	host != ""
	kube.is_ip(host) == false
}
