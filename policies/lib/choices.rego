# METADATA
# description: Checks the fields of a configuration that take one of a few words.
package lib.choices

import data.lib.startup

# `allowed` maps the dotted path of a field to its words. A list that holds "" lets the field be empty.
findings(allowed) := {finding |
	some field, words in allowed
	value := startup.field(field)
	is_string(value)
	not value in words
	finding := _refusal($"config.{field}", value, [word | some word in words; word != ""])
}

_refusal(setting, value, words) := _respelt(refusal, setting, value, words) if {
	problem := $`\{{setting}} cannot be "{value}" on {input.version}`
	refusal := startup.refusal([setting], problem, $"Use {startup.either(words)}.{kube.did_you_mean(value, words)}")
}

_respelt(finding, setting, value, words) := startup.mended(finding, edit) if {
	edit := {"op": "set", "setting": setting, "value": kube.suggest(value, words)}
} else := finding
