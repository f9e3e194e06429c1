# METADATA
# title: k3s or RKE2 has no such option
# description: |
#   Both exit on an option of the command line that they do not know, and so does a k3s agent on such a key of
#   `config.yaml`. Servers, RKE2's agents and Rancher skip the key, so a misspelt `kubelet-arg` loses its flags without
#   a failure. The flag of a component is no option: it goes into that component's `-arg` list.
# custom:
#   level: error
#   components: [k3s, rke2]
#   triggers: [facts.refusedOptions, facts.doubtfulOptions, facts.skippedOptions]
package rules.unknown_option

outcomes := {
	"refusedOptions": ["error", $"{input.component} refuses to start"],
	"doubtfulOptions": ["warning", $"{input.component} may refuse to start"],
	"skippedOptions": ["warning", "it is skipped"],
}

findings contains finding if {
	some kind, [level, outcome] in outcomes
	some i, option in input.facts[kind]
	at := [$"facts.{kind}", i]
	[problem, remedy] := words(option)
	finding := {
		"message": $"{problem}: {outcome}. {remedy}",
		"level": level,
		"blame": [at],
		"fix": {"safe": false, "edits": [{"op": "set", "setting": at, "value": meant(option)} | option.cause == "misspelt"]},
	}
}

words(option) := [$"There is no option {option.value}", $"Did you mean {meant(option)}?"] if {
	option.cause == "misspelt"
} else := [$"There is no option {option.value}", $"Did you mean {option.suggestion}, which is given too?"] if {
	option.cause == "misspelt-twin"
} else := [$"{option.value} is a component's flag, and no option of {input.component}", as_item(option)] if {
	option.cause == "flag"
} else := [$"\"{option.value}\" is one argument, so all of it is taken for an option's name", remedy] if {
	option.cause == "space"
	remedy := $"Write --{option.suggestion}= before the value."
} else := [$"{option.value} is no longer an option on {input.version}", "Remove it."] if {
	option.cause == "removed"
} else := [$"{option.value} is not yet an option on {input.version}", "Remove it."] if {
	option.cause == "future"
} else := [$"{option.value} is an option of servers only, and this is an agent", "Move it to the servers."] if {
	option.cause == "server-only"
} else := [$"{option.value} is an option of agents only, and this is a server", "Remove it."] if {
	option.cause == "agent-only"
} else := [$"{option.value} is an option of {other}, and not of {input.component}", "Remove it."] if {
	option.cause == "product"
} else := [$"There is no option {option.value}", "Remove it."]

other := "rke2" if {
	input.component == "k3s"
} else := "k3s"

# The dashes of a command line stay, and so does the + of a key.
meant(option) := replace(option.value, option.name, option.suggestion)

as_item(option) := $"Write --{option.suggestion}={option.name}=VALUE." if {
	startswith(option.value, "-")
} else := $"List {option.name}=VALUE under {option.suggestion}."
