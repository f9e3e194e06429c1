# METADATA
# description: Checks the fields of a configuration that take one of a few words.
package lib.choices

# `allowed` maps the dotted path of a field to its words. A list that holds "" lets the field be empty.
findings(allowed) := {finding |
	some field, words in allowed
	value := object.get(input.config, split(field, "."), null)
	is_string(value)
	not value in words
	named := [word | some word in words; word != ""]
	fault := $`\{config.{field}} cannot be "{value}" on {input.version}, so {input.component} refuses to start.`
	finding := {
		"message": $"{fault} Use one of: {concat(", ", named)}.{kube.did_you_mean(value, named)}",
		"blame": [$"config.{field}"],
	}
}
