# METADATA
# title: A flag of kubeadm has lost its line continuation
# description: |
#   A command goes on to the next line only if a backslash is the very last character. A comment or an empty line
#   between its lines ends it too. kubeadm then runs without the flags that follow, and the shell fails to run those.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [facts.cutOffFlags]
package rules.kubeadm_cut_off_flag

findings contains {"message": message, "blame": [["facts.cutOffFlags", i]]} if {
	some i, flag in input.facts.cutOffFlags
	problem := $"{flag.name} never reaches {input.command}: the shell takes it for the next command"
	message := $"{problem}. {remedies[flag.cause]}"
}

remedies := {
	"ended": "End the line before it with a backslash, and leave no comment or empty line between them.",
	"space": "Remove what follows the backslash on the line before.",
}
