# METADATA
# title: A phase to skip is misspelt
# description: kubeadm stops at an item of `skipPhases` that names none of its phases.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [documents.InitConfiguration.skipPhases, documents.JoinConfiguration.skipPhases]
package rules.kubeadm_skipped_phase

import data.lib.kubeadm

# The phases that are commonly skipped. A name that resembles none of them may be another phase.
phases := {
	"preflight", "addon", "addon/coredns", "addon/kube-proxy", "mark-control-plane", "bootstrap-token",
	"upload-certs", "upload-config", "show-join-command", "kubelet-start", "control-plane-join/mark-control-plane",
}

findings contains kubeadm.refusal([field.at], $"skipPhases names {field.value}, which is no phase", remedy) if {
	some field in kubeadm.items(["InitConfiguration.skipPhases", "JoinConfiguration.skipPhases"])
	not field.value in phases
	phase := meant(field.value)
	remedy := $"Did you mean {phase}?"
}

meant(name) := $"addon/{name}" if {
	name in {"coredns", "kube-proxy"}
} else := kube.suggest(name, phases)
