# METADATA
# title: kubeadm refuses or drops an extra argument
# description: |
#   Each item of `extraArgs` needs a name. Up to 1.29 kubeadm also drops an authorization mode that it does not know,
#   and the API server runs without it.
# custom:
#   level: error
#   components: [kubeadm, kube-apiserver]
#   triggers: [facts.namelessArgs, facts.droppedModes]
package rules.kubeadm_extra_args

import data.lib.access
import data.lib.kubeadm

findings contains kubeadm.refusal([["facts.namelessArgs", i]], problem, "Write it as name: and value:.") if {
	some i, list in input.facts.namelessArgs
	problem := $"An item of {list.name} has no name"
}

findings contains {"message": message, "level": "warning", "blame": [["facts.droppedModes", i]]} if {
	some i, mode in input.facts.droppedModes
	hint := kube.did_you_mean(mode.name, access.mode_names)
	message := $"kubeadm drops \"{mode.name}\" from authorization-mode, as it is no mode. Correct or remove it.{hint}"
}
