# METADATA
# title: An argument refers to a variable as a shell would
# description: |
#   In a container's `command` and `args` the kubelet expands only `$(NAME)`. `$NAME` and `${NAME}` stay text, and so
#   does `$(NODE_NAME)` if the container has no such variable.
# custom:
#   level: error
#   triggers: [facts.unexpandedVariables]
package rules.unexpanded_variable

import data.lib.image

findings contains {"message": message, "level": level, "blame": [["facts.unexpandedVariables", i]]} if {
	some i, variable in input.facts.unexpandedVariables
	variable.cause != "undefined"
	problem := $"No shell expands {variable.value} here, so {input.component} gets it as text"
	message := $"{problem}. Write $({variable.name})."
}

findings contains {"message": message, "level": "warning", "blame": [["facts.unexpandedVariables", i]]} if {
	some i, variable in input.facts.unexpandedVariables
	variable.cause == "undefined"
	problem := $"The container has no variable {variable.name}, so {input.component} gets {variable.value} as text"
	message := $"{problem}. Add it to env, with a fieldRef."
}

# Another image may start with a script that does expand it.
level := "error" if {
	image.mirrored
} else := "warning"
