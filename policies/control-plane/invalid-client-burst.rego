# METADATA
# title: The client may send no request to the API server
# description: |
#   The rate limit of a client needs a burst of at least one request. In the scheduler's file, 0 stands for the
#   default.
# custom:
#   level: error
#   components: [kube-controller-manager, kube-scheduler]
#   triggers: [--kube-api-burst, config.clientConnection.burst]
package rules.invalid_client_burst

import data.lib.startup

findings contains startup.refusal(
	["--kube-api-burst", "--kube-api-qps"],
	$"--kube-api-burst is {burst}",
	"Use 1 or more.",
) if {
	input.component == "kube-controller-manager"
	burst := input.flags["kube-api-burst"]
	burst <= 0
	input.flags["kube-api-qps"] > 0
}

findings contains startup.refusal(
	["config.clientConnection.burst"],
	$"\{config.clientConnection.burst} is {client.burst}",
	"Use 1 or more.",
) if {
	client := input.config.clientConnection
	too_small(client.burst, client.qps)
}

too_small(burst, _) if burst < 0

too_small(0, qps) if qps > 0
