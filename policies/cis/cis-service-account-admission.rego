# METADATA
# title: The ServiceAccount admission plugin is off
# description: |
#   The plugin gives each pod a service account, and refuses a pod that names one that does not exist. It is on by
#   default.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [--disable-admission-plugins, --admission-control]
#   profile: cis
#   tags: [security, cis, cis-1.2.12]
#   security-severity: 5.3
package rules.cis_service_account_admission

import data.lib.access
import data.lib.cis

findings contains cis.finding(
	"1.2.12", cause.blame,
	"ServiceAccount is off, so pods get no service account of their own",
	cause.remedy,
) if {
	cause := access.disabling("ServiceAccount")
}
