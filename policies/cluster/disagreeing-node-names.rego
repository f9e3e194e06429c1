# METADATA
# title: kube-proxy and the kubelet of one machine are given different node names
# description: |
#   kube-proxy finds its node, and the endpoints that are local to it, by name. With the wrong one it drops the
#   traffic of services whose traffic policy is `Local`.
# custom:
#   level: warning
#   components: [kube-proxy]
#   triggers: [config.hostnameOverride, peers.kubelet.flags.hostname-override]
package rules.disagreeing_node_names

findings contains {"message": message, "blame": blame} if {
	ours := lower(trim_space(input.config.hostnameOverride))
	theirs := lower(trim_space(input.peers.kubelet.flags["hostname-override"]))
	not "" in {ours, theirs}
	ours != theirs
	blame := ["config.hostnameOverride", "peers.kubelet.flags.hostname-override"]
	problem := $"\{config.hostnameOverride} is {ours}, and the kubelet's --hostname-override is {theirs}"
	message := $"{problem}: kube-proxy does not find its node. Make them equal."
}

findings contains {"message": message, "blame": ["config.hostnameOverride", theirs]} if {
	input.launcher in {"systemd", "pod"}
	input.config.hostnameOverride == ""
	name := input.peers.kubelet.flags["hostname-override"]
	kube.is_ip(name)
	theirs := "peers.kubelet.flags.hostname-override"
	problem := $"The kubelet's --hostname-override is {name}, and kube-proxy has none, so it looks for the host's name"
	message := $"{problem} and does not find its node. Give kube-proxy the same --hostname-override."
}
