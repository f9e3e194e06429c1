# METADATA
# title: A plugin, controller, cipher suite or API version does not exist
# description: |
#   A component exits at once on an admission plugin, scheduler plugin, controller, cipher suite or TLS version that
#   it does not have, and on a version of a built-in API group in `--runtime-config` that it does not serve.
# custom:
#   level: error
#   triggers: [facts.unknownNames]
package rules.unknown_name

import data.lib.image
import data.lib.names

findings contains finding if {
	some i, item in input.facts.unknownNames
	not plausible(item)
	at := ["facts.unknownNames", i]
	[level, caveat] := certainty(item)
	problem := $"The {nouns[item.set]} \"{item.name}\" in {item.setting} {names.absence(item)}"
	finding := {
		"message": $"{problem}: {names.refused}. {remedy(item)}{caveat}",
		"level": level,
		"blame": [at],
		"fix": fix(item, at),
	}
}

nouns := {
	"admission-plugins": "admission plugin",
	"scheduler-plugins": "scheduler plugin",
	"controllers": "controller",
	"cipher-suites": "cipher suite",
	"tls-versions": "TLS version",
	"api-group-versions": "API version",
}

# Schedulers are often rebuilt with more plugins, and read the same kind of file.
may_be_added(item) if {
	item.set == "scheduler-plugins"
	item.cause == "unknown"
	not image.mirrored
	not input.traits.stockBinary
}

plausible(item) if {
	may_be_added(item)
	item.suggestion == ""
}

# The API server passes over a group that it does not serve itself.
plausible(item) if {
	item.set == "api-group-versions"
	not item.groupExists
}

certainty(item) := ["warning", " Only a warning: a scheduler of your own may have it."] if {
	may_be_added(item)
} else := [image.level, image.caveat]

remedy(item) := $"Did you mean {item.suggestion}?" if {
	item.cause == "unknown"
	item.suggestion != ""
} else := "Write it like VersionTLS12." if {
	item.set == "tls-versions"
} else := "Remove it."

fix(item, at) := names.removing(at, false) if {
	item.cause != "unknown"
} else := {"safe": false, "edits": []}
