# METADATA
# title: The distribution has no such key
# description: |
#   Some distributions refuse a key that their schema lacks. Others drop it without a word, so that the setting
#   keeps its default. Only the sections that reach a component are checked.
# custom:
#   level: error
#   triggers: [facts.unknownKeys, facts.misplacedKeys]
package rules.unknown_key

import data.lib.distribution

findings contains finding if {
	some i, key in input.facts.unknownKeys
	at := ["facts.unknownKeys", i]
	meant := distribution.suggestion(key)
	finding := {
		"message": $"{key.value} has no key {key.name}: {distribution.outcome(key)}. {remedy(meant)}",
		"level": distribution.level(key),
		"blame": [at],
		"fix": {"safe": false, "edits": [{"op": "rename", "setting": at, "to": meant} | regex.match(`^[\w-]+$`, meant)]},
	}
}

findings contains finding if {
	some i, key in input.facts.misplacedKeys
	finding := {
		"message": $"{key.value} has no key {key.name}: {distribution.outcome(key)}. Move it to {key.suggestion}.",
		"level": distribution.level(key),
		"blame": [["facts.misplacedKeys", i]],
	}
}

remedy(meant) := $"Did you mean {meant}?" if {
	meant != ""
} else := "Remove it."
