# METADATA
# title: etcd signs its own certificate for peers
# description: |
#   Members that make their own certificates encrypt their traffic, but cannot tell each other from a stranger. The
#   setting may be a flag or an `ETCD_` variable.
# custom:
#   level: warning
#   components: [etcd]
#   profile: cis
#   tags: [security, cis, cis-2.6]
#   security-severity: 5.9
package rules.cis_etcd_peer_auto_tls

import data.lib.cis

findings contains cis.etcd_switch("2.6", "--peer-auto-tls", false, "the members of etcd do not verify each other")
