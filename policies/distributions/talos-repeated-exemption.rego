# METADATA
# title: A patch of Talos exempts kube-system a second time
# description: |
#   A generated configuration exempts `kube-system` from PodSecurity, and a patch adds to that list. The API server
#   refuses a namespace that is listed twice. This is for a patch that nothing in the tree applies; where something
#   does, the merged list is checked, and the repeat is an error.
# custom:
#   level: warning
#   components: [talos]
#   triggers: [facts.repeatedExemptions]
package rules.talos_repeated_exemption

findings contains {"message": message, "blame": [["facts.repeatedExemptions", i]]} if {
	some i, namespace in input.facts.repeatedExemptions
	problem := $"Talos adds these exemptions to its own, which have {namespace.name}"
	remedy := "Remove it, unless an earlier patch deletes admissionControl."
	message := $"{problem}: kube-apiserver refuses the repeat. {remedy}"
}
