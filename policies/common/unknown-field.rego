# METADATA
# title: A configuration document has no such field
# description: |
#   Field names are case-sensitive. The kubelet, kube-proxy and `kubeadm init` pass over a field that they do not know,
#   so the setting silently keeps its default. The scheduler, and the API server for most of its files, exit instead.
# custom:
#   level: error
#   triggers: [facts.unknownFields]
package rules.unknown_field

import data.lib.decoding
import data.lib.names

findings contains finding if {
	some i, field in input.facts.unknownFields
	at := ["facts.unknownFields", i]
	[level, outcome] := verdict(field)
	finding := {
		"message": $"{problem(field)}: {outcome}. {remedy(field)}",
		"level": level,
		"blame": [at],
		"fix": fix(field, at, level),
	}
}

verdict(field) := ["error", decoding.refused(field)] if {
	decoding.strict(field)
} else := ["warning", $"kubelet takes it for {field.readAs} here, but not in its main file"] if {
	field.readAs
} else := ["warning", $"{decoding.reader(field)} ignores it"]

problem(field) := $"{field.kind} has no field {field.path}" if {
	field.cause == "unknown"
} else := $"The field {field.path} of {field.kind} {names.absence(field)}"

misplaced(field) if {
	field.cause == "unknown"
	field.otherPath != ""
	lower(field.suggestion) != lower(field.name)
}

remedy(field) := names.gating(field) if {
	field.gate != ""
} else := $"Use {field.replacement}." if {
	field.replacement != ""
} else := "Remove it." if {
	field.cause != "unknown"
} else := $"Move it to {field.otherKind}." if {
	misplaced(field)
	field.otherKind != ""
} else := $"It belongs at {field.otherPath}, which {input.launcher} gives no way to set." if {
	misplaced(field)
	input.component == "etcd"
	input.traits.addsDashes
} else := $"It belongs at {field.otherPath}; check the indentation." if {
	misplaced(field)
} else := $"Only {field.otherVersion} has it.{names.hint(field, "")}" if {
	field.otherVersion != ""
} else := $"Give the flag --{field.flag} instead." if {
	field.flag != ""
} else := $"Did you mean {field.suggestion}?" if {
	field.suggestion != ""
} else := "Remove it."

# A field that was ignored takes effect once it is spelt right.
fix(field, at, level) := {"safe": false, "edits": []} if {
	concat("", [field.gate, field.replacement]) != ""
} else := names.removing(at, field.cause == "removed") if {
	field.cause != "unknown"
} else := object.union(names.respelling(field, at, ""), {"safe": level == "error"}) if {
	not misplaced(field)
	field.otherVersion == ""
	field.flag == ""
} else := {"safe": false, "edits": []}
