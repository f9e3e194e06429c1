# METADATA
# title: A kind appears twice in one kubeadm configuration
# description: kubeadm does not merge documents, and refuses a file that has two of one kind.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [facts.repeatedKinds]
package rules.kubeadm_repeated_kind

import data.lib.kubeadm

findings contains kubeadm.refusal([["facts.repeatedKinds", i]], problem, "Merge the two.") if {
	some i, document in input.facts.repeatedKinds
	problem := $"{document.name} appears twice"
}
