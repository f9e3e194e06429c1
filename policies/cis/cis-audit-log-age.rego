# METADATA
# title: Audit logs are not set to be kept for 30 days
# description: |
#   `--audit-log-maxage` says for how many days rotated audit logs are kept. A low value loses the evidence of an
#   incident early. 0 states no limit of your own, and does not pass either. A log on standard output is not
#   rotated, and passes.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.17]
#   security-severity: 3.1
package rules.cis_audit_log_age

import data.lib.cis

findings contains cis.retention("1.2.17", "--audit-log-maxage", 30, "days")
