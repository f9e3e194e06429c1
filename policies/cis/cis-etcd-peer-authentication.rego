# METADATA
# title: etcd does not ask its peers for certificates
# description: |
#   Whoever reaches the peer port can pose as a member, and get a copy of the data. The setting may be a flag or an
#   `ETCD_` variable.
# custom:
#   level: warning
#   components: [etcd]
#   profile: cis
#   tags: [security, cis, cis-2.5]
#   security-severity: 8.1
package rules.cis_etcd_peer_authentication

import data.lib.cis

findings contains cis.etcd_switch(
	"2.5", "--peer-client-cert-auth", true,
	"etcd is not told to authenticate its peers",
)
