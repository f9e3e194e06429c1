# METADATA
# title: Authorization flags beside an authorization file
# description: |
#   `--authorization-config` replaces `--authorization-mode` and the `--authorization-webhook-*` flags.
#   The API server refuses to start if it is given both, even when they agree.
# custom:
#   level: error
#   components: [kube-apiserver]
#   since: 29
#   triggers: [--authorization-config]
package rules.conflicting_authorization_flags

findings contains finding if {
	input.written["--authorization-config"]
	object.get(input.flags, "authorization-config", "unknown") != ""
	some flag in replaced
	input.written[flag]
	finding := {
		"message": $"{flag} cannot be set beside --authorization-config: kube-apiserver refuses to start. {remedy}",
		"blame": [flag, "--authorization-config"],
	}
}

remedy := "Remove it, and list the authorizers in the file."

replaced := {"--authorization-mode", "--authorization-webhook-config-file"}
