# METADATA
# title: The API server's tracing file is malformed
# description: |
#   `endpoint` is the address of a gRPC collector, as `host:port` or with the scheme `dns`, `unix` or
#   `unix-abstract`. `samplingRatePerMillion` is from 0 to a million.
# custom:
#   level: error
#   components: [kube-apiserver]
#   since: 22
#   triggers: [documents.TracingConfiguration]
package rules.invalid_tracing_config

import data.lib.document
import data.lib.startup

root := "documents.TracingConfiguration"

config := input.documents.TracingConfiguration if not input.gates.APIServerTracing == false

findings contains document.within(root, config, "samplingRatePerMillion", [0, 1000000])

findings contains startup.refusal([[root, "endpoint"]], "endpoint is not a gRPC address", "Write it as host:port.") if {
	contains(config.endpoint, "//")
	not regex.match(`(?i)^(dns|unix|unix-abstract):`, config.endpoint)
}
