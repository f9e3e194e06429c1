# METADATA
# title: kubeadm has no such phase to skip
# description: |
#   kubeadm stops at an item of `skipPhases` or `--skip-phases` that names none of the command's phases. A phase below
#   another is written with a slash, as in `addon/kube-proxy`.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [facts.unknownPhases]
package rules.kubeadm_skipped_phase

import data.lib.kubeadm
import data.lib.names

findings contains kubeadm.refusal([["facts.unknownPhases", i]], problem, remedy(phase)) if {
	some i, phase in input.facts.unknownPhases
	problem := $"{list} names {phase.name}, which {absence(phase)}"
}

list := "--skip-phases" if {
	input.command
} else := "skipPhases"

absence(phase) := $"is no phase of {phase.command}" if {
	phase.cause == "unknown"
} else := names.absence(phase)

remedy(phase) := $"Did you mean {phase.suggestion}?" if {
	phase.suggestion != ""
} else := $"`{phase.command} --help` lists the phases."
