# METADATA
# title: The controller manager listens on the network
# description: |
#   Its port serves health checks and metrics, which its own machine can reach on a loopback address. Without
#   `--bind-address` the controller manager listens on every address.
# custom:
#   level: warning
#   components: [kube-controller-manager]
#   profile: cis
#   tags: [security, cis, cis-1.3.7]
#   security-severity: 4.3
package rules.cis_controller_manager_address

import data.lib.cis

findings contains cis.exposed("1.3.7")
