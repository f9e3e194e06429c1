# METADATA
# title: The settings for tracing are malformed
# description: |
#   `endpoint` is the address of a gRPC collector, as `host:port` or with the scheme `dns`, `unix` or
#   `unix-abstract`, and from 1.27 to 1.30 it cannot be empty. `samplingRatePerMillion` is from 0 to a million.
# custom:
#   level: error
#   components: [kube-apiserver, kubelet]
#   since: 22
#   triggers: [documents.TracingConfiguration, config.tracing]
package rules.invalid_tracing_config

import data.lib.document
import data.lib.startup

root := "config.tracing" if {
	input.component == "kubelet"
} else := "documents.TracingConfiguration"

config := input.config.tracing

config := input.documents.TracingConfiguration if not input.gates.APIServerTracing == false

findings contains document.within(root, config, "samplingRatePerMillion", [0, 1000000])

findings contains startup.refusal([[root, "endpoint"]], "endpoint is not a gRPC address", "Write it as host:port.") if {
	contains(config.endpoint, "//")
	not regex.match(`(?i)^(dns|unix|unix-abstract):`, config.endpoint)
}

findings contains startup.refusal([[root, "endpoint"]], "endpoint is empty", "Write host:port, or remove it.") if {
	input.minor in numbers.range(27, 30)
	config.endpoint == ""
	is_read
}

is_read if input.component == "kube-apiserver"

is_read if input.gates.KubeletTracing
