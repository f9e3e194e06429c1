# METADATA
# title: No node can have this name
# description: |
#   A node's name is a DNS name: letters, digits, dashes and dots. The kubelet and kube-proxy put an override in lower
#   case and check no further, so the API server refuses the node, and kube-proxy never finds it. It is a warning for
#   kube-proxy, and for a kubelet that does not register or that takes its name from a built-in cloud provider.
# custom:
#   level: error
#   components: [kubelet, kube-proxy]
#   triggers: [--hostname-override, config.hostnameOverride]
package rules.node_name

import data.lib.startup

setting := {"kubelet": "--hostname-override", "kube-proxy": "config.hostnameOverride"}[input.component]

name := input.flags["hostname-override"] if {
	input.component == "kubelet"
} else := input.config.hostnameOverride

findings contains {"level": level, "message": message, "blame": [setting]} if {
	name != ""
	kube.is_dns_subdomain(lower(trim_space(name))) == false
	problem := $"\{{setting}} is \"{name}\", which no node can be called"
	message := $"{problem}, so {input.component} will not have a node. Use only letters, digits, dashes and dots."
}

level := "error" if {
	input.component == "kubelet"
	startup.given("--kubeconfig")
	not input.config.registerNode == false
	not input.flags["register-node"] == false
	input.flags["cloud-provider"] in {"", "external"}
} else := "warning"
