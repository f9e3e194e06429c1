# METADATA
# title: etcd ignores a flag or a variable
# description: |
#   Given `--config-file` or `ETCD_CONFIG_FILE`, etcd takes every setting from that file, even one that the file leaves
#   out. It also passes over a few flags of its first releases, such as `--config`, and every `ETCD_` variable that
#   stands for no flag. Such a variable is reported if another release has its flag, or if it looks misspelt.
# custom:
#   level: warning
#   components: [etcd]
#   triggers: [facts.ignoredSettings, facts.unknownVariables]
package rules.etcd_ignored_setting

import data.lib.etcd
import data.lib.names

findings contains {"message": message, "blame": [["facts.ignoredSettings", i]]} if {
	some i, ignored in input.facts.ignoredSettings
	ignored.cause == "file"
	problem := $"etcd ignores {listed(ignored.names)}, as it takes every setting from its configuration file"
	message := $"{problem}. Move what you need into that file."
}

findings contains {"message": message, "blame": [at], "fix": fix} if {
	some i, ignored in input.facts.ignoredSettings
	ignored.cause == "obsolete"
	at := ["facts.ignoredSettings", i]
	[remedy, fix] := mend(ignored.names[0], at)
	message := $"etcd takes {ignored.names[0]}, and ignores it. {remedy}"
}

findings contains {"message": message, "blame": [["facts.unknownVariables", i]]} if {
	some i, variable in input.facts.unknownVariables
	message := $"{variable.written} {names.absence(variable)}, so etcd ignores it. {advice(variable)}"
}

listed(words) := regex.replace(concat(", ", words), `, ([^,]*)$`, " and $1") if {
	count(words) <= 4
} else := $"{concat(", ", array.slice(words, 0, 3))} and {count(words) - 3} more"

meant := {
	"--config": "--config-file",
	"--v": "--log-level",
	"--peer-election-timeout": "--election-timeout",
	"--peer-heartbeat-interval": "--heartbeat-interval",
}

mend(flag, at) := [$"Did you mean {meant[flag]}?", {"safe": false, "edits": []}] if {
	meant[flag]
} else := ["Remove it.", names.removing(at, true)]

advice(variable) := $"Did you mean {etcd.variable(variable.suggestion)}?" if {
	variable.cause == "unknown"
} else := names.waiting(variable) if {
	variable.cause == "future"
} else := $"Set the gate {variable.gate} in ETCD_FEATURE_GATES instead." if {
	variable.gate != ""
} else := $"Use {etcd.variable(variable.replacement)}." if {
	variable.replacement != ""
} else := "Remove it."
