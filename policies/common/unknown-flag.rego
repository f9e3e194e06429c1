# METADATA
# title: The component has no such flag
# description: |
#   A component exits at once on a flag that it does not know. The flag may be misspelt, belong to another component
#   or a later release, or be written in a way that the parser does not take: with its value in the same list item,
#   or with dashes in kubeadm's `extraArgs`, which adds its own.
# custom:
#   level: error
#   triggers: [facts.unknownFlags]
package rules.unknown_flag

import data.lib.image
import data.lib.names

findings contains finding if {
	some i, flag in input.facts.unknownFlags
	at := ["facts.unknownFlags", i]
	[problem, remedy] := words(flag)
	finding := {
		"message": $"{problem}: {names.refused}. {remedy}{image.caveat}",
		"level": image.level,
		"blame": [at],
		"fix": image.trusted(fix(flag, at)),
	}
}

words(flag) := [$"\"{flag.written}\" is one argument, so all of it is taken for a flag's name", remedy] if {
	flag.cause == "space"
	remedy := $"Join the flag and its value with ={or_split}."
} else := [$"{input.launcher} puts two dashes before each name, which makes {flag.written}", remedy] if {
	flag.cause == "dashes"
	input.traits.addsDashes
	remedy := $"Write {flag.suggestion}."
} else := [$"{flag.written} has the wrong number of dashes", $"Write --{flag.suggestion}."] if {
	flag.cause == "dashes"
} else := [$"{flag.written} has underscores, which {names.target} does not read as dashes", remedy] if {
	flag.cause == "underscores"
	remedy := $"Write --{flag.suggestion}."
} else := [$"{flag.written} {names.absence(flag)}", names.waiting(flag)] if {
	flag.cause == "future"
} else := [$"There is no flag {flag.written}", $"Set {flag.field} in {input.traits.configPlace} instead."] if {
	is_field(flag)
} else := [$"{flag.written} is a flag of {concat(" and ", flag.owners)}, not of {this}", remedy] if {
	count(flag.owners) > 0
	remedy := $"Move or remove it.{names.hint(flag, "--")}"
} else := [$"There is no flag {flag.written}", $"Did you mean --{flag.suggestion}?"] if {
	flag.suggestion != ""
} else := [$"There is no flag {flag.written}", "Remove it."]

this := input.command if {
	input.command != ""
} else := "this component"

or_split := "" if {
	input.traits.addsDashes
} else := ", or make them two arguments"

fix(flag, at) := names.removing(at, false) if {
	flag.cause == "future"
} else := {"safe": true, "edits": edits} if {
	flag.cause == "space"
	edits := [{"op": "rename", "setting": at, "to": replace(flag.written, " ", "=")} |
		flag.suggestion != ""
		regex.match(`^--\S+ [^-\s]\S*$`, flag.written)
	]
} else := {"safe": false, "edits": []} if {
	misplaced(flag)
} else := object.union(names.respelling(flag, at, "--"), {"safe": true})

misplaced(flag) if count(flag.owners) > 0

misplaced(flag) if is_field(flag)

is_field(flag) if {
	flag.field != ""
	not input.traits.flagsOnly
}
