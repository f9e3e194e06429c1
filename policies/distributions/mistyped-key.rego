# METADATA
# title: A key of the distribution has a value of the wrong type
# description: |
#   Distributions differ in the form that they take flags in: a map of names to values, a list of words, or one string.
#   The form of another one is refused or ignored.
# custom:
#   level: error
#   triggers: [facts.mistypedKeys]
package rules.mistyped_key

import data.lib.distribution

findings contains finding if {
	some i, key in input.facts.mistypedKeys
	finding := {
		"message": $"The value of {key.name} has the wrong type: {distribution.outcome(key)}. Write {key.value}.",
		"level": distribution.level(key),
		"blame": [["facts.mistypedKeys", i]],
	}
}
