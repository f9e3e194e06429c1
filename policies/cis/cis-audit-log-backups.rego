# METADATA
# title: Audit logs are not set to keep 10 old files
# description: |
#   `--audit-log-maxbackup` says how many rotated audit logs are kept. A low value loses the evidence of an incident
#   early. 0 states no limit of your own, and does not pass either. A log on standard output is not rotated, and
#   passes.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.18]
#   security-severity: 3.1
package rules.cis_audit_log_backups

import data.lib.cis

findings contains cis.retention("1.2.18", "--audit-log-maxbackup", 10, "files")
