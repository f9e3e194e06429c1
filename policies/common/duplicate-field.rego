# METADATA
# title: A key is given twice in one map
# description: |
#   The last one replaces the first as a whole: two `featureGates` blocks are not merged. The scheduler, the kubelet
#   for a drop-in, and the API server for most of its files, exit instead. They do so even for a key that overrides
#   one from `<<`.
# custom:
#   level: error
#   triggers: [facts.duplicateFields]
package rules.duplicate_field

import data.lib.decoding

findings contains finding if {
	some i, field in input.facts.duplicateFields
	[level, outcome] := verdict(field)
	finding := {
		"message": $"{field.path} is given twice: {outcome}. {remedy(field)}",
		"level": level,
		"blame": [["facts.duplicateFields", i]],
	}
}

verdict(field) := ["error", decoding.refused(field)] if {
	decoding.strict(field)
} else := ["error", decoding.refused(field)] if {
	field.role == "dropIn"
} else := ["warning", $"{decoding.reader(field)} uses only this one"] if {
	not field.merged
}

remedy(field) := "It counts a key from << too, so write the map out." if {
	field.merged
} else := "If these are two documents, put a line of --- between them." if {
	field.path in {"apiVersion", "kind"}
} else := "Merge the duplicate keys."
