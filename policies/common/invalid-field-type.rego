# METADATA
# title: A field has a value of the wrong type
# description: |
#   No component converts between types: `"110"` is not a number, `true` is not a string, and a duration needs a unit.
#   In kubeadm's `extraArgs` every value is a string; they are a map up to v1beta3, and a list from v1beta4.
# custom:
#   level: error
#   triggers: [facts.mistypedFields]
package rules.invalid_field_type

import data.lib.decoding
import data.lib.types

findings contains finding if {
	some i, field in input.facts.mistypedFields
	at := ["facts.mistypedFields", i]
	[level, outcome] := decoding.failure(field)
	finding := {
		"message": $"{field.path} is {found(field)}: {outcome}. {remedy(field)}",
		"level": level,
		"blame": [at],
		"fix": {"safe": level == "error", "edits": edits(field, at)},
	}
}

found(field) := "empty" if {
	field.found == "null"
} else := $"a {field.found}" if {
	field.found in {"map", "list"}
} else := $"the {replace(field.found, "bool", "boolean")} {json.marshal(field.value)}" if {
	field.found == "string"
} else := $"the {replace(field.found, "bool", "boolean")} {field.value}"

remedy(field) := $"In {field.apiVersion} it is a list of name and value pairs." if {
	regex.match(`[eE]xtraArgs$`, field.path)
	field.expected == "list"
} else := $"In {field.apiVersion} it is a map from names to values." if {
	regex.match(`[eE]xtraArgs$`, field.path)
} else := $"{input.launcher} gives it the type that it looks like, so write it as {disguise(field)}." if {
	typed_by_launcher
} else := "Put quotes round it, to make it a string." if {
	is_string(retyped(field))
} else := $"Remove the quotes, to give {types.name(field.expected)}." if {
	retyped(field) != null
} else := $"Give {types.name(field.expected)}."

# k3s and RKE2 make etcd's file of texts.
typed_by_launcher if {
	input.component == "etcd"
	input.traits.addsDashes
}

disguise(field) := "a duration such as 1h, in the periodic mode" if {
	field.path == "auto-compaction-retention"
} else := "a list in brackets" if {
	field.expected == "list"
} else := types.name(field.expected)

# The value that was meant, where only quotes are missing or too many.
retyped(field) := field.value if {
	field.expected == "string"
	field.found in {"bool", "number"}
} else := field.value == "true" if {
	field.expected == "bool"
	field.value in {"true", "false"}
} else := to_number(field.value) if {
	field.expected in {"int32", "int64", "uint32", "uint64"}
	field.found == "string"
	regex.match(`^(0|[1-9]\d{0,8})$`, field.value)
}

# Setting a kubeadm document's version also gives its extraArgs the shape of that version.
edits(field, at) := [{"op": "set", "setting": $"documents.{field.kind}.apiVersion", "value": field.apiVersion}] if {
	regex.match(`[eE]xtraArgs$`, field.path)
	[field.found, field.expected] == ["map", "list"]
} else := [{"op": "set", "setting": at, "value": value} | not typed_by_launcher; value := retyped(field)]
