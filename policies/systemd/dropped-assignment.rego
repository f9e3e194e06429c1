# METADATA
# title: systemd drops an assignment, or part of its value
# description: |
#   `Environment=` takes a list of assignments, so a value with spaces needs quotes. An environment file looks like a
#   shell script, but systemd knows no `export` and no byte order mark. The service starts without the flags that
#   are lost.
# custom:
#   level: warning
#   triggers: [facts.droppedAssignments]
package rules.dropped_assignment

import data.lib.systemd

findings contains finding if {
	some i, fault in input.facts.droppedAssignments
	at := ["facts.droppedAssignments", i]
	finding := {"message": message(fault), "blame": [at], "fix": {"safe": false, "edits": edits(fault, at)}}
}

message(fault) := text if {
	fault.cause == "unquoted"
	text := $"Environment= ends {fault.name} at the first space, and drops the rest. Put quotes round the assignment."
} else := text if {
	fault.cause == "export"
	text := $"systemd drops a line that starts with export, so {fault.name} is not set. Remove the word."
} else := text if {
	fault.cause == "mark"
	text := $"The byte order mark (BOM) before {fault.name} makes systemd drop it. Save the file without one."
} else := text if {
	fault.cause == "path"
	text := $"Environment= takes assignments, so systemd does not read {fault.name}. Use EnvironmentFile=."
} else := text if {
	fault.cause == "bare-variable"
	text := $"systemd ignores {fault.name}, which is no setting of a unit. Write Environment=\"{fault.name}=...\"."
} else := text if {
	fault.cause == "unit-setting"
	text := $"Environment= belongs in a unit, so this file does not set {fault.name}. Write {fault.name}=... alone."
} else := text if {
	fault.cause == "name"
	text := $"systemd drops {fault.name}, which does not assign to a variable's name. Write NAME=value."
} else := text if {
	fault.cause == "comment"
	text := $"Before systemd 254, the backslash that ends the comment above hides {fault.name}. Remove the backslash."
} else := text if {
	[what, remedy] := systemd.syntax(fault)
	text := $"{what}, so systemd does not read it as written. {remedy}"
}

edits(fault, at) := [{"op": "remove", "setting": at}] if {
	fault.cause == "export"
} else := [{"op": "set", "setting": at, "value": concat("", [quote, fault.value, quote])}] if {
	fault.cause == "unquoted"

	# With a second assignment on the line, it is not clear where the first should end.
	not regex.match(`\s["']?[A-Z_][A-Z0-9_]*=`, fault.value)
	quote := [q | some q in [`"`, `'`]; not contains(fault.value, q)][0]
} else := []
