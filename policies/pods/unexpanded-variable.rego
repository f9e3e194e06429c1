# METADATA
# title: An argument refers to a variable as a shell would
# description: |
#   In a container's `command` and `args` the kubelet expands only `$(NAME)`. `$NAME` and `${NAME}` stay text.
# custom:
#   level: error
#   triggers: [facts.unexpandedVariables]
package rules.unexpanded_variable

import data.lib.image

findings contains {"message": message, "level": level, "blame": [["facts.unexpandedVariables", i]]} if {
	some i, variable in input.facts.unexpandedVariables
	problem := $"No shell expands {variable.value} here, so {input.component} gets it as text"
	message := $"{problem}. Write $({variable.name})."
}

# Another image may start with a script that does expand it.
level := "error" if {
	image.mirrored
} else := "warning"
