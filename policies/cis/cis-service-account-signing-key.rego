# METADATA
# title: The controller manager has no key to sign tokens with
# description: |
#   The key signs the tokens of service account Secrets. It is the private half of a key in the API server's
#   `--service-account-key-file`.
# custom:
#   level: warning
#   components: [kube-controller-manager]
#   profile: cis
#   tags: [security, cis, cis-1.3.4]
#   security-severity: 4.3
package rules.cis_service_account_signing_key

import data.lib.cis

findings contains cis.required(
	"1.3.4", ["--service-account-private-key-file"],
	"no tokens are signed for service account Secrets",
)
