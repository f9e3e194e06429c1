# METADATA
# title: The API server writes no audit log
# description: |
#   The audit log is the record of who did what in the cluster. It needs `--audit-policy-file` too. The path `-` is
#   standard output.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.16]
#   security-severity: 5.3
package rules.cis_audit_log

import data.lib.cis

findings contains cis.required("1.2.16", ["--audit-log-path"], "kube-apiserver keeps no log of requests")
