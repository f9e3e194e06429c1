# METADATA
# title: A flag overrides a different value in the configuration file
# description: |
#   A flag beats the configuration file and its drop-ins, so a change to the field has no effect. A list or a map
#   replaces the field as a whole; only feature gates are merged.
# custom:
#   level: warning
#   triggers: [facts.overriddenFields]
package rules.overridden_field

findings contains {"message": message, "blame": [["facts.overriddenFields", i]]} if {
	some i, flag in input.facts.overriddenFields
	message := $"--{flag.name} overrides {flag.field} in the configuration file{values(flag)}. Keep one of them."
}

values(flag) := $", so the value is {flag.value} and not {flag.lost}" if {
	not "" in {flag.value, flag.lost}
} else := ""
