# METADATA
# title: etcd signs its own certificate for clients
# description: |
#   A certificate that etcd makes for itself encrypts the connection, but no client can verify it. The setting may
#   be a flag or an `ETCD_` variable.
# custom:
#   level: warning
#   components: [etcd]
#   profile: cis
#   tags: [security, cis, cis-2.3]
#   security-severity: 5.9
package rules.cis_etcd_auto_tls

import data.lib.cis

findings contains cis.etcd_switch(
	"2.3", "--auto-tls", false,
	"etcd may serve a certificate that no client can verify",
)
