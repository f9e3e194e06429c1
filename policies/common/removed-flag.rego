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
		"message": $"{flag.written} {names.gone(flag)}: {names.refused}. {remedy}{names.shipped}{image.caveat}",
		"level": image.level,
		"blame": [at],
		"fix": image.trusted(fix),
	}
}

mend(flag, at) := [$"Use --{name}.", names.succeeding(at, name)] if {
	name := names.successor(flag)
} else := [advice, {"safe": false, "edits": []}] if {
	advice := names.gating(flag)
} else := [$"Use --{flag.replacement}.", {"safe": false, "edits": []}] if {
	input.command
	flag.replacement != ""
} else := [$"Remove it, and see --{flag.replacement}.", names.removing(at, true)] if {
	flag.replacement != ""
} else := [$"Set {flag.field} in the configuration file instead.", rehousing(flag, at)] if {
	flag.field != ""
	object.get(input.config, split(flag.field, "."), null) != null
} else := ["Remove it.", names.removing(at, idle)]

# A daemon's flag has long had no effect when it goes. Without one of kubeadm's, the command does something else.
default idle := false

idle if not input.command

rehousing(flag, at) := {"safe": true, "edits": [{"op": "move", "setting": at, "to": $"config.{flag.field}"}]} if {
	input.component == "kubelet"
	not input.traits.ownsConfigFile
	some file in input.facts.files
	[file.setting, file.found] == ["--config", true]
} else := names.removing(at, false)
