# METADATA
# title: An audit rule comes after one that matches every request
# description: |
#   The first rule that matches a request decides its level. A rule that names no user, verb, resource, namespace
#   or URL matches every request, so the rules after it never apply.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [documents.Policy.rules]
package rules.unreachable_audit_rule

import data.lib.document

at := "documents.Policy.rules"

selectors := ["users", "userGroups", "verbs", "resources", "namespaces", "nonResourceURLs"]

findings contains finding if {
	first := min({i |
		some i, rule in input.documents.Policy.rules
		is_object(rule)
		every key in selectors {
			not document.filled(rule, key)
		}
	})
	input.documents.Policy.rules[first + 1].level
	finding := {
		"message": "The audit rules from here on never apply: the one before matches every request. Move that one last.",
		"blame": [[at, first + 1, "level"], [at, first]],
	}
}
