# METADATA
# title: The distribution cannot take a setting in this form
# description: |
#   A distribution splits the texts that hold flags by rules of its own. k0s wants a flag and its value in one word, and
#   minikube wants `component.name=value`.
# custom:
#   level: error
#   triggers: [facts.malformedSettings]
package rules.malformed_setting

findings contains {"message": message, "blame": [["facts.malformedSettings", i]]} if {
	some i, given in input.facts.malformedSettings
	message := $"{given.by} cannot take {given.name} in this form, and the node does not start. Write {given.suggestion}."
}
