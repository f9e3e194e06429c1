# METADATA
# title: An expression of a JWT authenticator does not compile
# description: |
#   Expressions are CEL on `claims`, or on `user` in `userValidationRules`. A claim has no fixed type: compare it
#   (`claims.email_verified == true`) to get a boolean, and wrap it in `dyn()` to iterate over it. The functions
#   and syntax are those of the target version. From 1.30, a user name that reads `claims.email` needs some
#   expression to read `claims.email_verified`.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [documents.AuthenticationConfiguration.jwt]
package rules.invalid_jwt_expression

import data.lib.expression
import data.lib.startup

authenticators[["documents.AuthenticationConfiguration.jwt", i]] := authenticator if {
	some i, authenticator in input.documents.AuthenticationConfiguration.jwt
}

findings contains expression.fault([at, "claimMappings", key], mapping, "expression", "claims", "any") if {
	some at, authenticator in authenticators
	some key, mapping in authenticator.claimMappings
}

findings contains expression.fault([at, "claimMappings", "extra", i], extra, "valueExpression", "claims", "any") if {
	some at, authenticator in authenticators
	some i, extra in authenticator.claimMappings.extra
}

findings contains expression.fault([at, list, i], rule, "expression", variable, "bool") if {
	some at, authenticator in authenticators
	some list, variable in {"claimValidationRules": "claims", "userValidationRules": "user"}
	some i, rule in authenticator[list]
}

findings contains startup.refusal(
	[[at, "claimMappings", "username", "expression"], [at, "claimMappings", "extra"], [at, "claimValidationRules"]],
	"The user name's expression reads claims.email, but no expression reads claims.email_verified",
	"Add the claim validation rule claims.?email_verified.orValue(true) == true.",
) if {
	input.minor >= 30
	some at, authenticator in authenticators
	"claims.email" in kube.cel_uses(authenticator.claimMappings.username.expression)
	every text in verifiers(authenticator) {
		uses := kube.cel_uses(text)
		not "claims.email_verified" in uses
	}
}

verifiers(authenticator) := union({
	{authenticator.claimMappings.username.expression},
	{extra.valueExpression | some extra in authenticator.claimMappings.extra},
	{rule.expression | some rule in authenticator.claimValidationRules},
}) - {""}
