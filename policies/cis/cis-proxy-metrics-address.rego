# METADATA
# title: kube-proxy serves its metrics to the network
# description: |
#   The metrics port has no authentication, and also serves kube-proxy's configuration. By default it listens on a
#   loopback address.
# custom:
#   level: warning
#   components: [kube-proxy]
#   triggers: [config.metricsBindAddress]
#   profile: cis
#   tags: [security, cis, cis-4.3.1]
#   security-severity: 4.3
package rules.cis_proxy_metrics_address

import data.lib.cis

findings contains cis.finding(
	"4.3.1", ["config.metricsBindAddress"],
	concat("", ["{config.metricsBindAddress} is ", address, ", so anyone on the network can read kube-proxy's metrics"]),
	"Use 127.0.0.1:10249.",
) if {
	address := input.config.metricsBindAddress
	kube.ip(host(address)).loopback == false
}

host(address) := address if {
	kube.is_ip(address)
} else := "0.0.0.0" if {
	kube.host_port(address).host == ""
} else := kube.host_port(address).host
