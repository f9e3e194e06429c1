# METADATA
# title: The API server accepts static tokens
# description: |
#   Tokens from `--token-auth-file` lie on disk in the clear, never expire, and are revoked only by a restart.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [--token-auth-file]
#   profile: cis
#   tags: [security, cis, cis-1.2.2]
#   security-severity: 7.5
package rules.cis_static_tokens

import data.lib.cis
import data.lib.startup

findings contains cis.finding(
	"1.2.2", [startup.presence("--token-auth-file")],
	"--token-auth-file is set, so kube-apiserver accepts tokens that never expire",
	"Remove it, and use certificates or an identity provider.",
) if {
	startup.given("--token-auth-file")
}
