# METADATA
# title: A flag has become part of another flag's value
# description: |
#   A flag that lacks its value takes the next word, even if that is a flag. Two flags in one quoted string or one
#   list item are one argument too. The second flag is never set.
# custom:
#   level: warning
#   triggers: [facts.swallowedFlags]
package rules.swallowed_flag

findings contains {"message": message, "blame": [["facts.swallowedFlags", i]]} if {
	some i, flag in input.facts.swallowedFlags
	remedy := $"Give --{flag.by} its own value, and make --{flag.name} an argument of its own."
	message := $"--{flag.name} is read as part of the value of --{flag.by}, and so is not set. {remedy}"
}
