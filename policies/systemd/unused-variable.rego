# METADATA
# title: A variable's flags never reach the command line
# description: |
#   Components do not read flags from their environment. A variable counts only if `ExecStart=` mentions it.
#   kubeadm's drop-in keeps `KUBELET_EXTRA_ARGS` for flags of your own.
# custom:
#   level: warning
#   triggers: [facts.unusedVariables]
package rules.unused_variable

findings contains finding if {
	some i, variable in input.facts.unusedVariables
	remedy := "Add it to the command, or move the flags to a variable that is there."
	finding := {
		"message": $"ExecStart= does not mention {variable.name}, so {input.component} never gets its flags. {remedy}",
		"blame": [["facts.unusedVariables", i]],
	}
}
