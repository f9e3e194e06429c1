# METADATA
# title: A flag's value holds its own quotes
# description: |
#   No shell reads a pod's `command` or kubeadm's `extraArgs`, so in `--flag="value"` the quotes are part of the value.
# custom:
#   level: error
#   triggers: [facts.quotedValues]
package rules.quoted_value

import data.lib.names

findings contains finding if {
	some i, flag in input.facts.quotedValues
	at := ["facts.quotedValues", i]
	[level, outcome] := verdict(flag)
	finding := {
		"message": $"The quotes in --{flag.name} are part of its value{outcome}. Remove them.",
		"level": level,
		"blame": [at],
	}
}

verdict(flag) := ["error", $", so the file is not found: {names.refused}"] if {
	some file in input.facts.files
	file.path == flag.value
	file.use == "read"
} else := ["warning", ""]
