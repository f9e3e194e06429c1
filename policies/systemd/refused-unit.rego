# METADATA
# title: systemd refuses to start the service
# description: |
#   systemd does not load a unit that it cannot parse, or that has no `ExecStart=` or more than one. A drop-in adds to
#   `ExecStart=`, so to replace the command it must first give an empty one. A service also fails if an
#   `EnvironmentFile=` without a leading `-` is not UTF-8.
# custom:
#   level: error
#   triggers: [facts.refusedUnits]
package rules.refused_unit

import data.lib.systemd

findings contains finding if {
	some i, fault in input.facts.refusedUnits
	finding := {"message": message(fault), "blame": [["facts.refusedUnits", i]]}
}

# The unit is not in the tree, and could have no command of its own.
findings contains finding if {
	some i, fault in input.facts.refusedUnits
	fault.cause == "unreset"
	finding := {
		"message": $"This drop-in adds an ExecStart= to the unit's own, and systemd refuses a unit with two. {reset}",
		"level": "warning",
		"blame": [["facts.refusedUnits", i]],
	}
}

reset := "Put an empty ExecStart= before it."

refusal := $"systemd refuses to start {input.component}"

message(fault) := $"This is a second ExecStart=, so {refusal}. {reset}" if fault.cause == "second"

message(fault) := $"No command follows this empty ExecStart=, so {refusal}. Add one." if fault.cause == "none"

message(fault) := text if {
	fault.cause == "ignored"
	remedy := "Write ExecStart= on a line of its own below [Service]."
	text := $"This line does not count, and the unit has no other command, so {refusal}. {remedy}"
}

message(fault) := text if {
	fault.cause == "variable"
	text := $"systemd does not expand {fault.value} in a program's path, so {input.component} never runs. Write the path."
}

message(fault) := text if {
	fault.cause == "env-encoding"
	text := $"The environment file {fault.name} is not UTF-8, so {refusal}. Save it as UTF-8 without a byte order mark."
}

message(fault) := text if {
	[what, remedy] := systemd.syntax(fault)
	text := $"{what}, so {refusal}. {remedy}"
}
