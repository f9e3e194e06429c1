# METADATA
# title: A document's kind does not exist
# description: |
#   A component refuses a file of a kind that it does not know. `kubeadm init` passes over such a document, and
#   everything in it is lost; `kubeadm config validate` refuses it. Both refuse a document that has no kind at all, or a
#   version that they no longer read.
# custom:
#   level: error
#   triggers: [facts.unknownKinds, facts.kindlessDocuments]
package rules.unknown_kind

import data.lib.decoding
import data.lib.kubeadm
import data.lib.names

findings contains finding if {
	some i, document in input.facts.unknownKinds
	document.kind != ""
	at := ["facts.unknownKinds", i]
	[level, outcome] := verdict(document)
	edits := [{"op": "set", "setting": at, "value": document.suggestion} | document.suggestion != ""]
	finding := {
		"message": $"{document.apiVersion} has no kind {document.kind} on {input.version}: {outcome}. {remedy(document)}",
		"level": level,
		"blame": [at],
		"fix": {"safe": false, "edits": edits},
	}
}

findings contains {"message": message, "blame": [["facts.unknownKinds", i]]} if {
	some i, document in input.facts.unknownKinds
	document.kind == ""
	document.role != "kubeadm"
	message := $"This document has no kind: {decoding.refused(document)}. Give it one."
}

findings contains kubeadm.refusal([["facts.kindlessDocuments", i]], "This document has no kind", remedy) if {
	some i, _ in input.facts.kindlessDocuments
	remedy := "Give it an apiVersion and a kind, or remove the --- above it."
}

# The oldest of kubeadm's kinds state their version in a field that is not read.
verdict(document) := ["error", decoding.refused(document)] if {
	document.role != "kubeadm"
} else := ["error", "kubeadm init drops all its settings, and kubeadm config validate refuses the file"] if {
	document.versionExists
	document.suggestion != ""
} else := ["warning", "kubeadm ignores the document"] if {
	document.versionExists
} else := ["error", decoding.refused(document)] if {
	input.target
} else := ["warning", "only a much older kubeadm reads it"]

remedy(document) := trim_space(names.hint(document, "")) if {
	document.suggestion != ""
} else := "Move its settings to a kind that exists."
