# METADATA
# title: A webhook is to be sent an unknown version of its review
# description: |
#   The API server can send `v1` or `v1beta1` of TokenReview and SubjectAccessReview. It checks the version only
#   if the webhook has a configuration file.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--authentication-token-webhook-version, --authorization-webhook-version]
package rules.invalid_webhook_version

import data.lib.startup

findings contains startup.refusal(
	[flag, startup.presence(file)],
	$"{flag} is \"{version}\"",
	"Use v1 or v1beta1.",
) if {
	some webhook in ["--authentication-token-webhook", "--authorization-webhook"]
	file := $"{webhook}-config-file"
	startup.given(file)
	flag := $"{webhook}-version"
	version := startup.value(flag)
	not version in {"v1", "v1beta1"}
}
