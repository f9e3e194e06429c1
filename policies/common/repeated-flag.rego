# METADATA
# title: A flag is given twice
# description: |
#   Only the last value of a flag that takes one value counts. Overriding a flag from another file is often meant, so
#   that is a note.
# custom:
#   level: warning
#   triggers: [facts.repeatedFlags]
package rules.repeated_flag

import data.lib.names

findings contains finding if {
	some i, flag in input.facts.repeatedFlags
	flag.value != flag.winner
	at := ["facts.repeatedFlags", i]
	finding := {
		"message": $"--{flag.name} is given again later, so this value is not used. Remove one of them.",
		"level": level(flag),
		"blame": [at],
		"fix": names.removing(at, false),
	}
}

findings contains finding if {
	some i, flag in input.facts.repeatedFlags
	flag.value == flag.winner
	flag.sameFile
	at := ["facts.repeatedFlags", i]
	finding := {
		"message": $"--{flag.name} is given again later, with the same value. Remove one of them.",
		"blame": [at],
		"fix": names.removing(at, false),
	}
}

level(flag) := "warning" if {
	flag.sameFile
} else := "note"
