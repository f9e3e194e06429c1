# METADATA
# title: The flag is deprecated
# description: |
#   The flag still works on the target, and a later release may remove it. Most of the kubelet's flags are deprecated
#   in favour of its configuration file. What kubeadm itself generates is not reported.
# custom:
#   level: warning
#   triggers: [facts.deprecatedFlags]
package rules.deprecated_flag

import data.lib.names

findings contains finding if {
	some i, flag in input.facts.deprecatedFlags
	at := ["facts.deprecatedFlags", i]
	[remedy, fix] := mend(flag, at)
	finding := {
		"message": $"--{flag.name} is deprecated on {input.version}{names.removal(flag)}. {remedy}",
		"blame": [at],
		"fix": fix,
	}
}

mend(flag, at) := [$"Use --{flag.replacement}.", {"safe": true, "edits": [edit]}] if {
	flag.replacement != ""
	edit := {"op": "rename", "setting": at, "to": $"--{flag.replacement}"}
} else := [$"Set {flag.field} in the --config file instead.", {"safe": true, "edits": edits}] if {
	flag.field != ""
	edits := [{"op": "move", "setting": at, "to": $"config.{flag.field}"} | input.component == "kubelet"]
} else := ["Remove it.", names.removing(at, false)]
