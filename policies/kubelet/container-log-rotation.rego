# METADATA
# title: The kubelet cannot rotate container logs as asked
# description: |
#   Rotation needs room for the live log and one old one, and a size that is a Kubernetes quantity, such as
#   `10Mi` and not `10MB`. The kubelet refuses to start otherwise, unless Docker keeps the logs for it.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [config.containerLogMaxFiles, config.containerLogMaxSize]
package rules.container_log_rotation

import data.lib.bounds
import data.lib.startup

findings contains finding if {
	rotates
	some finding in bounds.findings({"containerLogMaxFiles": {"min": 2}})
}

findings contains finding if {
	rotates
	size := input.config.containerLogMaxSize
	kube.is_quantity(size) == false
	setting := "config.containerLogMaxSize"
	finding := startup.refusal([setting], $`\{{setting}} is "{size}"`, "Give a quantity, like 10Mi.")
}

rotates if input.minor >= 24

rotates if {
	input.flags["container-runtime"] == "remote"
	not input.gates.CRIContainerLogRotation == false
}
