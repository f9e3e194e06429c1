# METADATA
# title: A flag has a value that it cannot take
# description: A component exits at once if a flag's value is missing, is not of its type, or is none of its choices.
# custom:
#   level: error
#   triggers: [facts.mistypedFlags, facts.disallowedValues, facts.valuelessFlags]
package rules.invalid_flag_value

import data.lib.names
import data.lib.startup
import data.lib.types

findings contains startup.refusal([["facts.mistypedFlags", i]], problem, $"Give {types.name(flag.expected)}.") if {
	some i, flag in input.facts.mistypedFlags
	problem := $"--{flag.name} cannot take \"{flag.value}\""
}

findings contains startup.refusal([["facts.disallowedValues", i]], problem, remedy) if {
	some i, flag in input.facts.disallowedValues
	problem := $"--{flag.name} cannot take \"{flag.value}\" on {names.target}"
	remedy := $"Use one of {concat(", ", flag.allowed)}.{names.hint(flag, "")}"
}

findings contains startup.refusal([["facts.valuelessFlags", i]], $"--{flag.name} has no value", "Give it one.") if {
	some i, flag in input.facts.valuelessFlags
}
