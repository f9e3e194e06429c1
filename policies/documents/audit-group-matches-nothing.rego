# METADATA
# title: An audit rule misnames the core group
# description: |
#   The group of pods, secrets and the other core resources is `""`. The API server takes `core` or `v1` for the name
#   of some other group, so the rule never matches them.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [documents.Policy.rules]
package rules.audit_group_matches_nothing

findings contains {"message": message, "blame": [["documents.Policy.rules", i, "resources", j, "group"]]} if {
	some i, rule in input.documents.Policy.rules
	some j, item in rule.resources
	item.group in {"core", "v1"}
	message := $`There is no API group "{item.group}", so this matches no request. Write "" for the core group.`
}
