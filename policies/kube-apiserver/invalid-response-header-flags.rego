# METADATA
# title: A flag for CORS or HSTS headers is malformed
# description: |
#   Each of `--cors-allowed-origins` is a regular expression. From 1.31 it must mark both ends of the host: the
#   start with `^` or `//`, and the end with `$` or `:`. From then too, the directives of
#   `--strict-transport-security-directives` are `max-age=SECONDS`, `includeSubDomains` and `preload`.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--cors-allowed-origins, --strict-transport-security-directives]
package rules.invalid_response_header_flags

import data.lib.startup

findings contains startup.refusal(
	[["--cors-allowed-origins", i]],
	$"--cors-allowed-origins has \"{origin}\", which {fault}",
	`Write it like //example\.com(:|$).`,
) if {
	some i, origin in input.flags["cors-allowed-origins"]
	is_string(origin)
	fault := origin_fault(origin)
}

findings contains startup.refusal(
	[["--strict-transport-security-directives", i]],
	$"--strict-transport-security-directives has \"{directive}\"",
	"Use max-age=SECONDS, includeSubDomains or preload, separated by commas.",
) if {
	input.minor >= 31
	some i, directive in input.flags["strict-transport-security-directives"]
	regex.match(`^(max-age=[^=]*|includeSubDomains|preload)$`, directive) == false
}

origin_fault(origin) := "is not a regular expression" if {
	not regex.is_valid(origin)
} else := "does not mark both ends of the host" if {
	input.minor >= 31
	some mark in [`\^|//`, `[$:]`]
	regex.match(mark, origin) == false
}
