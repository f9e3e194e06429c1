# METADATA
# title: A section of Talos stands beside the document that replaces it
# description: |
#   From 1.14 each component has a document of its own, such as `KubeAPIServerConfig`, and Talos generates those. A
#   configuration that also has the old section is refused.
# custom:
#   level: error
#   components: [talos]
#   triggers: [facts.conflictingSections]
package rules.talos_document_conflict

findings contains {"message": message, "blame": [["facts.conflictingSections", i]]} if {
	some i, section in input.facts.conflictingSections
	problem := $"The configuration has both {section.name} and a {section.value}"
	message := $"{problem}: Talos refuses it. Keep the settings in one of the two forms."
}
