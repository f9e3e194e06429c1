# METADATA
# title: All controllers share one identity
# description: |
#   With `--use-service-account-credentials` each controller runs as a service account of its own, with only the
#   role that it needs.
# custom:
#   level: warning
#   components: [kube-controller-manager]
#   profile: cis
#   tags: [security, cis, cis-1.3.3]
#   security-severity: 5.3
package rules.cis_controller_credentials

import data.lib.cis

findings contains cis.switch(
	"1.3.3", "--use-service-account-credentials", true,
	"all controllers share one set of rights",
)
