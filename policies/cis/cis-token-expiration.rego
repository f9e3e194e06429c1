# METADATA
# title: Service account tokens are extended to a year
# description: |
#   For the sake of clients that never read their token again, the API server by default lets a pod's token work for
#   up to a year after it is due to expire. A stolen token works for as long, while its pod exists.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   since: 19
#   profile: cis
#   tags: [security, cis, cis-1.2.30]
#   security-severity: 4.3
package rules.cis_token_expiration

import data.lib.cis

findings contains cis.switch(
	"1.2.30", "--service-account-extend-token-expiration", false,
	"pods' tokens last for up to a year",
)
