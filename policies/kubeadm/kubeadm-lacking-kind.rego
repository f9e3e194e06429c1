# METADATA
# title: The --config file is not for this command of kubeadm
# description: |
#   `kubeadm init` needs an InitConfiguration or a ClusterConfiguration, and `kubeadm join` a JoinConfiguration.
#   `kubeadm reset` needs a ResetConfiguration, and from 1.30 `kubeadm upgrade` reads only an UpgradeConfiguration. It
#   is a warning if only its name says that the file in the tree is the one that the command reads.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [facts.lackingKinds]
package rules.kubeadm_lacking_kind

import data.lib.kubeadm

findings contains object.union(finding, {"level": level(file)}) if {
	some i, file in input.facts.lackingKinds
	file.cause != "ignored"
	remedy := $"Give {input.command} a file of its own."
	finding := kubeadm.refusal([["facts.lackingKinds", i]], problem(file), remedy)
}

findings contains {"level": "warning", "message": message, "blame": [["facts.lackingKinds", i]]} if {
	some i, file in input.facts.lackingKinds
	file.cause == "ignored"
	message := $"{problem(file)}, so {input.command} takes nothing from it, and from 1.32 refuses it. Remove --config."
}

problem(file) := $"The --config file {file.value} has no {file.name}"

level(file) := "warning" if {
	file.cause == "name"
} else := "error"
