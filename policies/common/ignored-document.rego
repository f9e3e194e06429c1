# METADATA
# title: A document is never read
# description: |
#   A component reads only the first document of a YAML file, which also ends at `...` and at a line that is indented
#   less than its first. In its `--config-dir`, the kubelet reads only the files whose names end in `.conf`. Neither
#   says so.
# custom:
#   level: warning
#   triggers: [facts.ignoredDocuments, facts.skippedDropIns]
package rules.ignored_document

import data.lib.decoding

findings contains {"message": message, "blame": [["facts.ignoredDocuments", i]]} if {
	some i, document in input.facts.ignoredDocuments
	document.cause == "ended"
	problem := $"{decoding.reader(document)} reads nothing from here on, as the {document.kind} has ended"
	message := $"{problem}. Indent this line like the document's first, or remove the ... above it."
}

findings contains {"message": message, "blame": [["facts.ignoredDocuments", i]]} if {
	some i, document in input.facts.ignoredDocuments
	document.cause == "later"
	problem := $"{input.component} reads only the first document in the file of {document.setting}, and not this one"
	message := $"{problem}. Merge it into the first, or give it a file of its own."
}

findings contains {"message": message, "blame": [["facts.skippedDropIns", i]]} if {
	some i, file in input.facts.skippedDropIns
	message := $"The kubelet skips {file.name}, as its name does not end in .conf. Rename it."
}
