# METADATA
# title: The scheduler listens on the network
# description: |
#   Its port serves health checks and metrics, which its own machine can reach on a loopback address. Without
#   `--bind-address` the scheduler listens on every address.
# custom:
#   level: warning
#   components: [kube-scheduler]
#   profile: cis
#   tags: [security, cis, cis-1.4.2]
#   security-severity: 4.3
package rules.cis_scheduler_address

import data.lib.cis

findings contains cis.exposed("1.4.2")
