# METADATA
# title: The audit policy is malformed
# description: |
#   A policy has at least one rule, and each rule has a `level`. A rule is about resources or about other URLs, not
#   both. A `group` is the name of an API group without its version, and `""` for the core group. A URL starts with
#   `/`, and may end with `*`.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [documents.Policy]
package rules.invalid_audit_policy

import data.lib.document
import data.lib.startup

root := "documents.Policy"

policy := input.documents.Policy

audit_rules[[root, "rules", i]] := rule if some i, rule in policy.rules

groups[[at, "resources", i]] := group if {
	some at, rule in audit_rules
	some i, group in rule.resources
}

levels := ["None", "Metadata", "Request", "RequestResponse"]

stages := ["RequestReceived", "ResponseStarted", "ResponseComplete", "Panic"]

findings contains document.required(root, policy, "rules", "The audit Policy")

findings contains document.required(at, rule, "level", "An audit rule") if some at, rule in audit_rules

findings contains document.one_of(at, rule, "level", levels) if some at, rule in audit_rules

findings contains document.choice([at, "omitStages", i], "An item of omitStages", stage, stages) if {
	some at, owner in object.union(audit_rules, {root: policy})
	some i, stage in owner.omitStages
}

findings contains document.excludes(at, rule, "nonResourceURLs", other) if {
	some at, rule in audit_rules
	some other in ["resources", "namespaces"]
}

findings contains startup.refusal(
	[[at, "nonResourceURLs", i]],
	$"nonResourceURLs cannot have \"{url}\"",
	"Start the path with /, and use * only as its last character.",
) if {
	some at, rule in audit_rules
	some i, url in rule.nonResourceURLs
	regex.match(`^(/[^*]*)?\*$|^/[^*]*$`, url) == false
}

findings contains startup.refusal(
	[[at, "group"]],
	$"group \"{group.group}\" is not the name of an API group",
	`Give the name in lower case without a version, like apps, or "" for the core group.`,
) if {
	some at, group in groups
	group.group != ""
	not wildcard(group.group)
	kube.is_dns_subdomain(group.group) == false
}

findings contains document.required(at, group, "resources", "An item with resourceNames") if {
	some at, group in groups
	document.filled(group, "resourceNames")
}

wildcard("*") if input.minor >= 36
