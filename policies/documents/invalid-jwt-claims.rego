# METADATA
# title: The claim mappings or validation rules of a JWT authenticator are malformed
# description: |
#   A mapping or a rule uses either a `claim` or an `expression`. A user name is required, and a mapped claim needs a
#   `prefix`, which may be empty. The keys of `extra` are lower-case paths below a domain of your own.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [documents.AuthenticationConfiguration.jwt]
package rules.invalid_jwt_claims

import data.lib.document
import data.lib.startup

authenticators[["documents.AuthenticationConfiguration.jwt", i]] := authenticator if {
	some i, authenticator in input.documents.AuthenticationConfiguration.jwt
}

prefixed[[at, "claimMappings", key]] := authenticator.claimMappings[key] if {
	some at, authenticator in authenticators
	some key in ["username", "groups"]
}

claim_rules[[at, "claimValidationRules", i]] := rule if {
	some at, authenticator in authenticators
	some i, rule in authenticator.claimValidationRules
}

extras[[at, "claimMappings", "extra", i]] := extra if {
	some at, authenticator in authenticators
	some i, extra in authenticator.claimMappings.extra
}

findings contains document.excludes(at, item, "claim", "expression") if {
	some at, item in object.union(prefixed, claim_rules)
}

findings contains document.excludes([at, "claimMappings", "uid"], item.claimMappings.uid, "claim", "expression") if {
	some at, item in authenticators
}

findings contains lacks_source([at, "claimMappings", "username"], mapping, "claimMappings.username") if {
	some at, authenticator in authenticators
	mapping := object.get(authenticator, ["claimMappings", "username"], {})
}

findings contains lacks_source(at, rule, "A claim validation rule") if some at, rule in claim_rules

findings contains startup.refusal(
	[[at, "claim"], [at, "prefix"]],
	$"claimMappings.{at[2]} has a claim but no prefix",
	`Set prefix, to "" for none.`,
) if {
	some at, mapping in prefixed
	mapping.claim != ""
	not document.filled(mapping, "expression")
	not "prefix" in object.keys(mapping)
}

findings contains startup.refusal(
	[[at, "prefix"], [at, "expression"]],
	"prefix is set beside expression",
	"Remove prefix, and let the expression add it.",
) if {
	some at, mapping in prefixed
	mapping.expression != ""
	is_string(mapping.prefix)
	not document.filled(mapping, "claim")
}

findings contains document.excludes(at, rule, key, other) if {
	some at, rule in claim_rules
	some key, other in {"message": "claim", "requiredValue": "expression"}
}

findings contains finding if {
	some at, item in authenticators
	some [list, key] in [
		["claimValidationRules", "claim"],
		["claimValidationRules", "expression"],
		["userValidationRules", "expression"],
	]
	some finding in document.repeated([at, list], item[list], key)
}

findings contains document.required([at, "userValidationRules", i], rule, "expression", "A user validation rule") if {
	some at, authenticator in authenticators
	some i, rule in authenticator.userValidationRules
}

findings contains document.required(at, extra, key, "An item of extra") if {
	some at, extra in extras
	some key in ["key", "valueExpression"]
}

findings contains finding if {
	some at, item in authenticators
	some finding in document.repeated([at, "claimMappings", "extra"], item.claimMappings.extra, "key")
}

findings contains startup.refusal([[at, "key"]], problem, "Write it like example.com/team.") if {
	some at, extra in extras
	extra.key != ""
	fault := key_fault(extra.key)
	problem := $"The extra key \"{extra.key}\" {fault}"
}

lacks_source(at, item, owner) := startup.refusal(blame, $"{owner} has no claim or expression", "Set one.") if {
	is_object(item)
	not document.filled(item, "claim")
	not document.filled(item, "expression")
	blame := [[at, "claim"], [at, "expression"]]
}

key_fault(key) := "has capitals" if {
	lower(key) != key
} else := "is not a domain followed by a path" if {
	no_domain_and_path(key)
} else := "is below a domain that Kubernetes reserves" if {
	input.minor >= 32
	regex.match(`^([^/]*\.)?(k8s|kubernetes)\.io/`, key)
}

no_domain_and_path(key) if kube.is_dns_subdomain(split(key, "/")[0]) == false

no_domain_and_path(key) if regex.match(`/.*[-a-z0-9/._~%!$&'()*+,;=:]`, key) == false
