# METADATA
# title: The OpenID Connect flags are incomplete or malformed
# description: |
#   `--oidc-issuer-url` and `--oidc-client-id` go together, and newer releases want both as soon as any `--oidc-*`
#   flag is given, even an empty one. The issuer is an `https` URL, tokens are signed with a public-key algorithm,
#   and the user name comes from a claim.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--oidc-*]
package rules.invalid_oidc_flags

import data.lib.startup

pair := {"--oidc-issuer-url": "--oidc-client-id", "--oidc-client-id": "--oidc-issuer-url"}

algorithms := ["RS256", "RS384", "RS512", "ES256", "ES384", "ES512", "PS256", "PS384", "PS512"]

by_flags if not startup.given("--authentication-config")

enabled if {
	by_flags
	startup.given("--oidc-issuer-url")
	startup.given("--oidc-client-id")
}

issuer := input.flags["oidc-issuer-url"] if enabled

findings contains startup.needs(flag, partner) if {
	by_flags
	some flag, partner in pair
}

findings contains startup.refusal(
	[startup.presence(flag), "--oidc-issuer-url", "--oidc-client-id"],
	$"{flag} is given, but --oidc-issuer-url and --oidc-client-id have no value",
	"Set both, or remove every --oidc-* flag.",
) if {
	by_flags
	input.minor >= 29
	startup.empty("--oidc-issuer-url")
	startup.empty("--oidc-client-id")
	flag := min({name | some name, _ in input.written; startswith(name, "--oidc-")})
}

findings contains startup.refusal(["--oidc-issuer-url"], $"--oidc-issuer-url {fault}", remedy) if {
	fault := startup.issuer_fault(issuer)
	remedy := "Give the issuer's https URL, exactly as its tokens name it."
}

findings contains startup.refusal(
	["--oidc-issuer-url", ["--service-account-issuer", i]],
	"--oidc-issuer-url is also a --service-account-issuer",
	"Give service accounts an issuer of their own.",
) if {
	input.minor >= 30
	some i, other in input.flags["service-account-issuer"]
	other == issuer
}

findings contains startup.refusal(
	[["--oidc-signing-algs", i], startup.presence("--oidc-issuer-url")],
	$"--oidc-signing-algs has \"{algorithm}\"",
	$"Choose from {concat(", ", algorithms)}.",
) if {
	enabled
	some i, algorithm in input.flags["oidc-signing-algs"]
	not algorithm in algorithms
}

findings contains startup.refusal(
	["--oidc-username-claim", startup.presence("--oidc-issuer-url")],
	"--oidc-username-claim is empty",
	"Name a claim, or remove the flag to use sub.",
) if {
	enabled
	startup.empty("--oidc-username-claim")
}
