# METADATA
# title: The distribution keeps this setting for itself
# description: |
#   A distribution sets some flags and fields from its own configuration, and refuses or overrides the user's. It is an
#   error where the distribution is known to refuse the setting, and a warning otherwise.
# custom:
#   level: error
#   triggers: [facts.deniedSettings]
package rules.denied_setting

import data.lib.distribution
import data.lib.names

findings contains finding if {
	some i, given in input.facts.deniedSettings
	at := ["facts.deniedSettings", i]
	finding := {
		"message": $"{given.name} cannot be set in {given.value}: {distribution.outcome(given)}. {remedy(given)}",
		"level": distribution.level(given),
		"blame": [at],
		"fix": names.removing(at, false),
	}
}

remedy(given) := $"Use {given.suggestion} instead." if {
	distribution.suggestion(given) != ""
} else := "Remove it."
