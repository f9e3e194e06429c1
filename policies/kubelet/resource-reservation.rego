# METADATA
# title: A reservation of resources is malformed
# description: |
#   `kubeReserved` and `systemReserved` take `cpu`, `memory`, `ephemeral-storage` and `pid`, each with a
#   Kubernetes quantity such as `500m` or `1Gi`. `qosReserved` takes `memory`, with a whole percentage.
#   The kubelet refuses to start with anything else.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [config.kubeReserved, config.systemReserved, config.qosReserved]
package rules.resource_reservation

import data.lib.startup

findings contains finding if {
	some field in ["kubeReserved", "systemReserved", "qosReserved"]
	some resource, amount in input.config[field]
	not replaced(field, resource)
	wanted := remedy(field, resource, amount)
	problem := $`\{config.{field}} cannot reserve "{amount}" of {resource}`
	finding := startup.refusal([[$"config.{field}", resource]], problem, wanted)
}

# A list of reserved CPUs takes the place of both amounts, which are then never read.
replaced(field, "cpu") if {
	field != "qosReserved"
	input.config.reservedSystemCPUs != ""
}

resources := ["cpu", "memory", "ephemeral-storage", "pid"]

remedy("qosReserved", resource, amount) := "It takes memory alone, from 0% to 100%." if {
	not regex.match(`^memory=\+?0*(100|\d\d?)%+$`, $"{resource}={amount}")
}

remedy(field, resource, _) := $"Name one of: {concat(", ", resources)}.{kube.did_you_mean(resource, resources)}" if {
	field != "qosReserved"
	not resource in resources
}

remedy(field, resource, amount) := "Give a quantity that is not negative, like 500m or 1Gi." if {
	field != "qosReserved"
	resource in resources
	not usable(amount)
}

usable(amount) if kube.quantity(amount) >= 0
