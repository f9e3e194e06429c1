# METADATA
# title: systemd ignores a line
# description: |
#   systemd logs a line that it does not understand, and starts the service without it. Settings count only below
#   `[Service]`, and their names are case-sensitive. A line continues only if its very last character is a
#   backslash, and then always does, up to an empty line. An empty `ExecStart=` in a later drop-in discards the
#   commands before it.
# custom:
#   level: warning
#   triggers: [facts.ignoredLines]
package rules.ignored_unit_line

import data.lib.systemd

findings contains finding if {
	some i, fault in input.facts.ignoredLines
	finding := {"message": message(fault), "blame": [["facts.ignoredLines", i]]}
}

findings contains finding if {
	some i, fault in input.facts.ignoredLines
	fault.cause == "key"
	finding := {
		"message": $"systemd has no setting {fault.value}= and ignores the line. Did you mean {fault.name}=?",
		"blame": [["facts.ignoredLines", i]],
		"fix": {"safe": false, "edits": [{"op": "set", "setting": ["facts.ignoredLines", i], "value": fault.name}]},
	}
}

message(fault) := $"systemd ignores {fault.name}= outside a section. Put [Service] above it." if {
	fault.cause == "no-section"
}

message(fault) := $"systemd ignores {fault.name}= in this section. Move it below [Service]." if {
	fault.cause == "wrong-section"
}

message(fault) := text if {
	fault.cause == "lost-flags"
	remedy := "End that line with a backslash, with no space or empty line after it."
	text := $"{input.component} never gets {fault.name}, as the line above has no continuation. {remedy}"
}

message(fault) := text if {
	fault.cause == "swallowed"
	text := $"{fault.name} becomes part of the setting above, which ends in a backslash. Remove the backslash."
}

message(fault) := text if {
	fault.cause == "replaced"
	remedy := "Give it in a variable that the later command reads, or in a drop-in whose name sorts last."
	text := $"A packaged drop-in replaces this ExecStart=, so {input.component} never gets {fault.name}. {remedy}"
}

message(fault) := text if {
	fault.cause == "relative"
	text := $"systemd ignores EnvironmentFile={fault.value}. Give an absolute path, without quotes."
}

message(fault) := text if {
	fault.cause == "unset"
	remedy := "List names, or NAME=value in quotes, with spaces between them."
	text := $"systemd ignores {fault.value} in UnsetEnvironment=. {remedy}"
}

message(fault) := text if {
	[what, remedy] := systemd.syntax(fault)
	text := $"{what}, so systemd ignores the command. {remedy}"
}
