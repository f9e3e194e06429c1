# METADATA
# title: An address of kube-proxy is malformed
# description: |
#   `bindAddress` is a bare IP address. `healthzBindAddress` and `metricsBindAddress` are an IP address with an
#   optional port, as in `0.0.0.0:10249` or `[::]:10249`. kube-proxy refuses a host name, and a port alone.
# custom:
#   level: error
#   components: [kube-proxy]
#   triggers: [config.bindAddress, config.healthzBindAddress, config.metricsBindAddress, --metrics-port]
package rules.proxy_listen_address

import data.lib.startup

findings contains finding if {
	some field, wanted in {
		"bindAddress": "a bare IP address, like 0.0.0.0",
		"healthzBindAddress": "an IP address and a port, like 0.0.0.0:10256",
		"metricsBindAddress": "an IP address and a port, like 0.0.0.0:10249",
	}
	address := input.config[field]
	not valid(field, address)
	finding := startup.refusal([$"config.{field}"], $`\{config.{field}} is "{address}"`, $"Give {wanted}.")
}

findings contains startup.refusal(["--metrics-port", "--config"], "--metrics-port is 0", remedy) if {
	input.flags["metrics-port"] == 0
	startup.empty("--config")
	remedy := "Remove it: metrics cannot be switched off."
}

valid(_, "")

valid(_, address) if kube.is_ip(address)

valid(field, address) if {
	field != "bindAddress"
	parts := kube.host_port(address)
	kube.is_ip(parts.host)
	parts.number >= 1
	parts.number <= 65535
}
