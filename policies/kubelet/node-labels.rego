# METADATA
# title: The kubelet may not give its node this label
# description: |
#   Under `kubernetes.io` and `k8s.io` a kubelet may set only a few well-known labels and those under
#   `node.kubernetes.io` and `kubelet.kubernetes.io`. A role, `node-role.kubernetes.io/...`, has to be set through the
#   API server. A label must also be well formed: before 1.25 the kubelet starts, and the node can never register.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [--node-labels]
package rules.node_labels

import data.lib.node
import data.lib.startup

findings contains startup.refusal([["--node-labels", key]], problem, remedy) if {
	some key, _ in input.flags["node-labels"]
	regex.match(`^([^/]*\.)?(kubernetes|k8s)\.io/`, key)
	not permitted(key)
	problem := $`--node-labels sets "{key}", which is reserved`
	remedy := "Use your own domain, or set it with kubectl label."
}

findings contains malformed(key, $`"{key}", which is no valid key`, $"Write NAME or DOMAIN/NAME, {characters}.") if {
	some key, _ in input.flags["node-labels"]
	kube.is_qualified_name(key) == false
}

findings contains malformed(key, $`"{key}" to "{value}"`, $"Write the value {characters}.") if {
	some key, value in input.flags["node-labels"]
	kube.is_label_value(value) == false
}

malformed(key, fault, remedy) := startup.refusal([["--node-labels", key]], $"--node-labels sets {fault}", remedy) if {
	input.minor >= 25
} else := node.unregistered([["--node-labels", key]], $"--node-labels sets {fault}", remedy)

characters := "with up to 63 letters and digits, and - _ . between them"

permitted(key) if regex.match(`^([^/]*\.)?(node|kubelet)\.kubernetes\.io/`, key)

permitted(key) if regex.match(`^(kubernetes\.io/(hostname|os|arch)|beta\.kubernetes\.io/(os|arch|instance-type))$`, key)

permitted(key) if regex.match(`^(topology|failure-domain\.beta)\.kubernetes\.io/(zone|region)$`, key)
