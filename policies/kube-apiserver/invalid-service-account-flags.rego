# METADATA
# title: A service account flag has a value that the API server refuses
# description: |
#   Issuers are distinct and not empty, and one with a colon is a URL. The address of the keys uses `https`. The
#   longest lifetime of a token is at least an hour. An external signer excludes key files.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [
#     --service-account-issuer, --service-account-jwks-uri, --service-account-max-token-expiration,
#     --service-account-signing-endpoint,
#     ]
package rules.invalid_service_account_flags

import data.lib.bounds
import data.lib.startup

# The flag became repeatable in 1.22.
issuers[["--service-account-issuer", i]] := issuer if some i, issuer in input.flags["service-account-issuer"]

issuers[["--service-account-issuer"]] := issuer if {
	issuer := input.flags["service-account-issuer"]
	is_string(issuer)
	issuer != ""
}

findings contains startup.refusal([at], "--service-account-issuer is empty", "Give the issuer's URL.") if {
	some at, issuer in issuers
	issuer == ""
}

findings contains startup.refusal(
	[at],
	"--service-account-issuer has a colon but is not a URL",
	"Write it like https://kubernetes.default.svc.",
) if {
	some at, issuer in issuers
	contains(issuer, ":")
	kube.is_url(issuer) == false
}

findings contains startup.refusal(
	[["--service-account-issuer", later], ["--service-account-issuer", first]],
	"--service-account-issuer is given twice with one value",
	"Remove one.",
) if {
	some [later, first] in kube.repeats(input.flags["service-account-issuer"])
}

findings contains startup.refusal(
	["--service-account-jwks-uri"],
	"--service-account-jwks-uri is not an https URL",
	"Give the https URL of the keys.",
) if {
	input.minor >= 20
	uri := input.flags["service-account-jwks-uri"]
	uri != ""
	not startup.has_scheme(uri, "https")
}

findings contains startup.refusal([flag], $"{flag} is {lifetime}", "Use 1h or more, up to 136 years.") if {
	startup.given("--service-account-signing-key-file")
	flag := "--service-account-max-token-expiration"
	lifetime := startup.value(flag)
	seconds := kube.duration(lifetime)
	seconds != 0
	bounds.outside(seconds, 3600, 4294967296)
}

findings contains startup.refusal(
	[startup.presence(flag), startup.presence("--service-account-signing-endpoint")],
	$"{flag} is set beside --service-account-signing-endpoint",
	"Remove it: the external signer holds the keys.",
) if {
	startup.given("--service-account-signing-endpoint")
	some flag in ["--service-account-key-file", "--service-account-signing-key-file"]
	startup.given(flag)
}
