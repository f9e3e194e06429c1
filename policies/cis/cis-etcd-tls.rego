# METADATA
# title: etcd has no certificate for its clients
# description: |
#   Everything in the cluster, secrets included, passes between etcd and the API server. The setting may be a flag
#   or an `ETCD_` variable.
# custom:
#   level: warning
#   components: [etcd]
#   profile: cis
#   tags: [security, cis, cis-2.1]
#   security-severity: 8.1
package rules.cis_etcd_tls

import data.lib.cis

findings contains cis.etcd_required(
	"2.1", ["--cert-file", "--key-file"],
	"etcd has no certificate to serve its clients with",
)
