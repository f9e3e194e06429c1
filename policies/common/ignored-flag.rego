# METADATA
# title: A flag is ignored beside --config
# description: |
#   Given `--config`, kube-proxy and the scheduler take from the file every setting that has a field there, even if
#   the file leaves it out. That includes `--kubeconfig`.
# custom:
#   level: warning
#   components: [kube-proxy, kube-scheduler]
#   triggers: [facts.ignoredFlags]
package rules.ignored_flag

import data.lib.names

findings contains finding if {
	some i, flag in input.facts.ignoredFlags
	at := ["facts.ignoredFlags", i]
	[level, remedy, fix] := advice(flag, at)
	finding := {
		"message": $"{input.component} ignores --{flag.name} beside {file}. {remedy}",
		"level": level,
		"blame": [at],
		"fix": fix,
	}
}

file := $"the file that {input.launcher} writes" if {
	names_own_place
} else := "--config"

place := input.traits.configPlace if {
	names_own_place
} else := "that file"

names_own_place if {
	input.traits.ownsConfigFile
	not contains(input.traits.configPlace, "--config")
}

advice(flag, at) := ["note", $"The file gives {flag.field} the same value; remove the flag.", fix] if {
	flag.same
	fix := names.removing(at, true)
} else := ["warning", $"Set {flag.field} instead.", {"safe": false, "edits": []}] if {
	input.traits.fixedKeys
} else := ["warning", $"Set {flag.field} in {place} instead.", fix] if {
	fix := {"safe": false, "edits": [{"op": "move", "setting": at, "to": $"config.{flag.field}"}]}
}
