# METADATA
# title: The target does not read this API version
# description: Each release reads a few versions of each kind of document, and refuses a file that has another or none.
# custom:
#   level: error
#   triggers: [facts.unknownAPIVersions]
package rules.unknown_api_version

import data.lib.decoding
import data.lib.names

findings contains finding if {
	some i, document in input.facts.unknownAPIVersions
	[level, outcome] := decoding.failure(document)
	at := ["facts.unknownAPIVersions", i]
	finding := {
		"message": $"{problem(document)}: {outcome}. {remedy(document)}",
		"level": level,
		"blame": [at],
		"fix": {"safe": input.component == "kubeadm", "edits": edits(document, at)},
	}
}

problem(document) := $"This {document.kind} has no apiVersion" if {
	document.cause == "missing"
} else := $"{document.kind} in {document.apiVersion} {names.absence(document)}"

remedy(document) := $"{input.version} has no {document.kind}; remove it." if {
	document.replacement == ""
} else := $"Use {document.replacement}."

edits(document, at) := [{"op": "set", "setting": at, "value": document.replacement}] if {
	document.cause == "removed"
	document.replacement != ""
} else := []
