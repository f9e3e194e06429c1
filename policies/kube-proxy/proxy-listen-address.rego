# METADATA
# title: The address of kube-proxy's health checks or metrics is malformed
# description: |
#   `healthzBindAddress` and `metricsBindAddress` are an IP address with an optional port, as in `0.0.0.0:10249` or
#   `[::]:10249`. kube-proxy refuses a host name, and a port alone.
# custom:
#   level: error
#   components: [kube-proxy]
#   triggers: [config.healthzBindAddress, config.metricsBindAddress, --metrics-port]
package rules.proxy_listen_address

import data.lib.startup

findings contains finding if {
	some field, port in {"healthzBindAddress": 10256, "metricsBindAddress": 10249}
	address := input.config[field]
	not valid(address)
	remedy := $"Give an IP address and a port, like 0.0.0.0:{port}."
	finding := startup.refusal([$"config.{field}"], $`\{config.{field}} is "{address}"`, remedy)
}

findings contains startup.refusal(["--metrics-port", "--config"], "--metrics-port is 0", remedy) if {
	input.flags["metrics-port"] == 0
	startup.empty("--config")
	remedy := "Remove it: metrics cannot be switched off."
}

valid("")

valid(address) if kube.is_ip(address)

valid(address) if {
	parts := kube.host_port(address)
	kube.is_ip(parts.host)
	parts.number >= 1
	parts.number <= 65535
}
