# METADATA
# title: The --config file is not for this command of kubeadm
# description: |
#   `kubeadm init` needs an InitConfiguration or a ClusterConfiguration, and `kubeadm join` a JoinConfiguration. It is a
#   warning if only its name says that the file in the tree is the one that the command reads.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [facts.lackingKinds]
package rules.kubeadm_lacking_kind

import data.lib.kubeadm

findings contains object.union(kubeadm.refusal([["facts.lackingKinds", i]], problem, remedy), {"level": level(file)}) if {
	some i, file in input.facts.lackingKinds
	problem := $"The --config file {file.value} has no {file.name}"
	remedy := $"Give {input.command} a file of its own."
}

level(file) := "warning" if {
	file.cause == "name"
} else := "error"
