# METADATA
# title: The kubelet may not give its node this label
# description: |
#   Under `kubernetes.io` and `k8s.io` a kubelet may set only a few well-known labels and those under
#   `node.kubernetes.io` and `kubelet.kubernetes.io`. A role, `node-role.kubernetes.io/...`, has to be set through the
#   API server. A label must also be well formed, or the node can never register.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [--node-labels]
package rules.node_labels

findings contains finding if {
	some key, value in input.flags["node-labels"]
	problem := fault(key, value)
	finding := {"message": $`--node-labels sets "{key}"{problem}`, "blame": [["--node-labels", key]]}
}

fault(key, value) := $", which is no valid key, so {outcome}. Write NAME or DOMAIN/NAME, {characters}." if {
	kube.is_qualified_name(key) == false
} else := ", which is reserved, so kubelet refuses to start. Use your own domain, or set it with kubectl label." if {
	regex.match(`^([^/]*\.)?(kubernetes|k8s)\.io/`, key)
	not permitted(key)
} else := $` to "{value}", so {outcome}. Write the value {characters}.` if {
	kube.is_label_value(value) == false
}

outcome := "kubelet cannot register the node"

characters := "with up to 63 letters and digits, and - _ . between them"

permitted(key) if regex.match(`^([^/]*\.)?(node|kubelet)\.kubernetes\.io/`, key)

permitted(key) if regex.match(`^(kubernetes\.io/(hostname|os|arch)|beta\.kubernetes\.io/(os|arch|instance-type))$`, key)

permitted(key) if regex.match(`^(topology|failure-domain\.beta)\.kubernetes\.io/(zone|region)$`, key)
