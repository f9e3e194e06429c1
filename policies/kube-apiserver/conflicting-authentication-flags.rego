# METADATA
# title: Authentication flags beside an authentication file
# description: |
#   `--authentication-config` replaces every `--oidc-*` flag, even if the file has no JWT authenticator. It replaces
#   `--anonymous-auth` only if the file has an `anonymous` field.
# custom:
#   level: error
#   components: [kube-apiserver]
#   since: 29
#   triggers: [--authentication-config]
package rules.conflicting_authentication_flags

import data.lib.startup

findings contains startup.refusal(
	[startup.presence(flag), startup.presence("--authentication-config")],
	$"{flag} is set beside --authentication-config",
	"Remove the flag, and give its value in the file's jwt list.",
) if {
	startup.given("--authentication-config")
	some flag, _ in input.written
	startswith(flag, "--oidc-")
}

findings contains startup.refusal(
	[startup.presence("--anonymous-auth"), ["written", "documents.AuthenticationConfiguration.anonymous"]],
	$"{problem}, and so is anonymous in the file of --authentication-config",
	remedy,
) if {
	[problem, remedy] := anonymous_flag
	input.minor >= 31
	input.written["--anonymous-auth"]
	is_object(input.documents.AuthenticationConfiguration.anonymous)
}

anonymous_flag := [$"The flag anonymous-auth is always set by {input.launcher}", "Remove the field."] if {
	some arg in input.facts.args
	arg.name == "anonymous-auth"
	arg.generated
} else := ["--anonymous-auth is set", "Remove one of them."]
