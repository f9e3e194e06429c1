# METADATA
# title: containerd's CRI plugin is disabled on a node of Kubernetes
# description: |
#   The kubelet reaches containerd through that plugin alone. Without it, kubeadm's checks fail and the kubelet exits
#   with "unknown service runtime.v1.RuntimeService". Docker's package of containerd comes with the plugin disabled.
# custom:
#   level: error
#   components: [containerd]
#   triggers: [cluster.kubelet]
package rules.cri_plugin_disabled

import data.lib.runtime

findings contains finding if {
	count(disabling) > 0
	[level, blame] := evidence
	name := input.config.majors[min(disabling)].disabled_plugins
	problem := $"disabled_plugins has {name}, so {runtime.subject(disabling)} runs without its CRI plugin"
	finding := {
		"message": $"{problem}: the kubelet finds no runtime there, and exits. Remove it from the list.",
		"level": level,
		"blame": array.concat([runtime.setting(min(disabling), "disabled_plugins")], blame),
	}
}

disabling contains major if {
	some major in runtime.majors
	input.config.majors[major].disabled_plugins
}

named contains i if {
	some i in runtime.users
	runtime.names_it(i)
}

# Until 1.24 a kubelet that names no socket probably uses Docker.
evidence := [runtime.level(disabling), [runtime.endpoint(min(named)).blame]] if {
	count(named) > 0
} else := [runtime.level(disabling), [socket]] if {
	input.minor >= 24
	count(runtime.users) > 0
	[_, i, document] := max(detecting)
	socket := ["cluster.kubeadm", i, "documents", document, "nodeRegistration", "criSocket"]
} else := ["warning", []] if {
	input.minor >= 24
	count(runtime.users) > 0
}

# Without criSocket, kubeadm takes containerd's socket, or stops if it finds another one too.
# The run that states most counts.
detecting contains [count(kubeadm.written), i, document] if {
	some i, kubeadm in input.cluster.kubeadm
	kubeadm.sure
	document := kind(kubeadm)
	not kubeadm.written[$"documents.{document}.nodeRegistration.criSocket"]
}

kind(kubeadm) := "JoinConfiguration" if {
	kubeadm.documents.JoinConfiguration
} else := "InitConfiguration"
