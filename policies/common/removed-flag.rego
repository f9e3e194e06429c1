# METADATA
# title: The flag has been removed
# description: A component exits at once on a flag that an earlier release had and the target does not.
# custom:
#   level: error
#   triggers: [facts.removedFlags]
package rules.removed_flag

import data.lib.image
import data.lib.names

findings contains finding if {
	some i, flag in input.facts.removedFlags
	at := ["facts.removedFlags", i]
	[remedy, fix] := mend(flag, at)
	finding := {
		"message": $"{flag.written} {names.gone(flag)}: {names.refused}. {remedy}{image.caveat}",
		"level": image.level,
		"blame": [at],
		"fix": fix,
	}
}

mend(flag, at) := [$"Use --{flag.replacement}.", {"safe": true, "edits": [edit]}] if {
	flag.replacement != ""
	edit := {"op": "rename", "setting": at, "to": $"--{flag.replacement}"}
} else := [$"Set {flag.field} in the configuration file instead.", names.removing(at, false)] if {
	flag.field != ""
	object.get(input.config, split(flag.field, "."), null) != null
} else := ["Remove it.", names.removing(at, true)]
