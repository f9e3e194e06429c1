# METADATA
# title: A document is never read
# description: |
#   A component reads only the first document of a YAML file. In its `--config-dir`, the kubelet reads only the files
#   whose names end in `.conf`. Neither says so.
# custom:
#   level: warning
#   triggers: [facts.ignoredDocuments, facts.skippedDropIns]
package rules.ignored_document

findings contains {"message": message, "blame": [["facts.ignoredDocuments", i]]} if {
	some i, document in input.facts.ignoredDocuments
	problem := $"{input.component} reads only the first document in the file of {document.setting}, and not this one"
	message := $"{problem}. Merge it into the first, or give it a file of its own."
}

findings contains {"message": message, "blame": [["facts.skippedDropIns", i]]} if {
	some i, file in input.facts.skippedDropIns
	message := $"The kubelet skips {file.name}, as its name does not end in .conf. Rename it."
}
