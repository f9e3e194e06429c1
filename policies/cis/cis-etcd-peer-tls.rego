# METADATA
# title: etcd has no certificate for its peers
# description: |
#   Members of an etcd cluster send each other every write, secrets included. The setting may be a flag or an
#   `ETCD_` variable.
# custom:
#   level: warning
#   components: [etcd]
#   profile: cis
#   tags: [security, cis, cis-2.4]
#   security-severity: 7.4
package rules.cis_etcd_peer_tls

import data.lib.cis

findings contains cis.etcd_required(
	"2.4", ["--peer-cert-file", "--peer-key-file"],
	"etcd has no certificate to show to its peers",
)
