# METADATA
# title: Audit logs are not set to rotate at 100 MB
# description: |
#   `--audit-log-maxsize` says at how many megabytes the audit log is rotated. A low value loses the evidence of an
#   incident early. 0 states no limit of your own, and does not pass either. A log on standard output is not
#   rotated, and passes.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.19]
#   security-severity: 3.1
package rules.cis_audit_log_size

import data.lib.cis

findings contains cis.retention("1.2.19", "--audit-log-maxsize", 100, "megabytes")
