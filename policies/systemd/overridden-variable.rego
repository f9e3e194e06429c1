# METADATA
# title: A variable's flags are lost to another assignment
# description: |
#   An assignment replaces a variable, and never adds to it. An environment file wins over `Environment=` wherever
#   that stands, so the empty `KUBELET_EXTRA_ARGS=` that the kubelet package installs wipes out a drop-in's value.
#   A step that replaces any line which starts with `Environment=` may take away the one that holds `--config`.
# custom:
#   level: warning
#   triggers: [facts.overriddenVariables]
package rules.overridden_variable

findings contains finding if {
	some i, variable in input.facts.overriddenVariables
	[why, remedy] := causes[variable.cause]
	finding := {
		"message": $"{variable.name} {why}, so {input.component} never gets these flags. {remedy}",
		"blame": [["facts.overriddenVariables", i]],
	}
}

causes := {
	"file": ["is also set in an environment file, which overrides Environment=", "Move them to that file."],
	"repeated": ["is set again later", "Put all its flags in one assignment."],
	"step": ["is lost when a step writes another line over this one", "Make that step match only its own variable."],
}
