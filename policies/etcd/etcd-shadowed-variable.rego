# METADATA
# title: etcd gets one setting both as a flag and as a variable
# description: |
#   From 3.4 etcd exits if a flag is given while its `ETCD_` variable is set, even to the same value or to nothing.
#   The usual cause is a unit that passes `--name=${ETCD_NAME}`, or a pod that passes `--name=$(ETCD_NAME)`.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [facts.shadowedVariables]
package rules.etcd_shadowed_variable

import data.lib.names

findings contains finding if {
	some i, shadowed in input.facts.shadowedVariables
	at := ["facts.shadowedVariables", i]
	[problem, remedy] := words(shadowed)
	finding := {
		"message": $"{problem}: {names.refused}. {remedy}",
		"blame": [at],
		"fix": {"safe": true, "edits": [{"op": "remove", "setting": at} | shadowed.same; not shadowed.generated]},
	}
}

words(shadowed) := [problem, "Remove the variable, and override the flag instead."] if {
	shadowed.generated
	problem := $"{shadowed.variable} is shadowed by --{shadowed.name}, which {input.launcher} passes"
} else := [problem, remedy[shadowed.same]] if {
	problem := $"--{shadowed.name} shadows the variable {shadowed.variable}, which is set too"
}

remedy := {true: "Remove the flag, as etcd reads the variable by itself.", false: "Remove one of them."}
