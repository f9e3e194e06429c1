# METADATA
# title: The flag is deprecated
# description: |
#   The flag still works on the target, and a later release may remove it. Most of the kubelet's flags are deprecated
#   in favour of its configuration file. What kubeadm itself generates is not reported.
# custom:
#   level: warning
#   triggers: [facts.deprecatedFlags]
package rules.deprecated_flag

import data.lib.image
import data.lib.names

findings contains finding if {
	some i, flag in input.facts.deprecatedFlags
	at := ["facts.deprecatedFlags", i]
	[remedy, fix] := mend(flag, at)
	finding := {
		"message": $"--{flag.name} is deprecated on {names.target}{names.removal(flag)}. {remedy}",
		"blame": [at],
		"fix": image.trusted(fix),
	}
}

mend(flag, at) := [$"Use --{name}.", names.succeeding(at, name)] if {
	name := names.successor(flag)
} else := [advice, {"safe": false, "edits": []}] if {
	advice := names.gating(flag)
} else := [$"Use --{flag.replacement}.", {"safe": false, "edits": []}] if {
	flag.replacement != ""
} else := [$"Set {flag.field} in {input.traits.configPlace} instead.", {"safe": true, "edits": edits}] if {
	flag.field != ""
	edits := [{"op": "move", "setting": at, "to": $"config.{flag.field}"} | movable(flag)]
} else := ["Remove it.", names.removing(at, false)]

movable(flag) if {
	input.component == "kubelet"
	not relative_path(flag)
	not sets_another_default(flag)
}

# In the file, it would start from the file's folder.
relative_path(flag) if {
	regex.match(`(File|Path|Dir|resolvConf)$`, flag.field)
	regex.match(`^[^/]`, input.flags[flag.name])
}

# In the file, it would become the default of the other frequency too.
sets_another_default(flag) if {
	flag.field == "nodeStatusUpdateFrequency"
	not input.written["config.nodeStatusReportFrequency"]
}
