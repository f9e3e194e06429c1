# METADATA
# title: Deleted service account tokens stay valid
# description: |
#   With `--service-account-lookup=false` the API server checks only the signature of a token from a Secret, so
#   deleting the Secret does not revoke it.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [--service-account-lookup]
#   profile: cis
#   tags: [security, cis, cis-1.2.21]
#   security-severity: 6.5
package rules.cis_service_account_lookup

import data.lib.cis

findings contains cis.switch(
	"1.2.21", "--service-account-lookup", true,
	"a token still works after its Secret is deleted",
)
