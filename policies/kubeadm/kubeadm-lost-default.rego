# METADATA
# title: An extra argument replaces a list that the cluster relies on
# description: |
#   An item of `extraArgs` takes the place of the flag that kubeadm generates, and is not added to it. So a list must
#   repeat what kubeadm would have put there.
# custom:
#   level: warning
#   components: [kube-apiserver, kube-controller-manager]
#   triggers: [--enable-admission-plugins, --authorization-mode, --controllers]
package rules.kubeadm_lost_default

findings contains {"message": message, "blame": [$"--{flag}"]} if {
	input.launcher == "kubeadm"
	some [flag, item, loss] in generated[input.component]
	given := {name | some written in input.flags[flag]; name := plain(written)}
	count(given) > 0
	count(given & {plain(item), "alwaysallow"}) == 0
	not item in object.get(input.flags, "disable-admission-plugins", [])
	message := $"--{flag} replaces kubeadm's own list, and lacks {item}: {loss}. Add it."
}

generated["kube-apiserver"] := [
	["enable-admission-plugins", "NodeRestriction", "a kubelet may change any node and pod"],
	["authorization-mode", "Node", "kubelets lose their permissions"],
	["authorization-mode", "RBAC", "the components and administrators lose their permissions"],
]

generated["kube-controller-manager"] := [["controllers", "bootstrapsigner", "no node can join with a token"]]

# A controller has a short and a long name, and one that is turned off by name is left out on purpose.
plain(name) := trim_suffix(replace(lower(name), "-", ""), "controller")
