# METADATA
# title: etcd does not ask its clients for certificates
# description: |
#   Whoever can use etcd can read and change all of the cluster, past the API server's checks. The setting may be a
#   flag or an `ETCD_` variable.
# custom:
#   level: warning
#   components: [etcd]
#   profile: cis
#   tags: [security, cis, cis-2.2]
#   security-severity: 9.1
package rules.cis_etcd_client_authentication

import data.lib.cis

findings contains cis.etcd_switch("2.2", "--client-cert-auth", true, "etcd is not told to authenticate its clients")
