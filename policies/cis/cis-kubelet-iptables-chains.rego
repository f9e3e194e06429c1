# METADATA
# title: The kubelet does not make its iptables chains
# description: |
#   The kubelet's own chains include the rule that drops packets from other machines to the node's loopback
#   addresses. It makes them by default.
# custom:
#   level: warning
#   components: [kubelet]
#   triggers: [config.makeIPTablesUtilChains]
#   profile: cis
#   tags: [security, cis, cis-4.2.6]
#   security-severity: 3.1
package rules.cis_kubelet_iptables_chains

import data.lib.cis

findings contains cis.settable("4.2.6", field, name, true, problem) if {
	input.config.makeIPTablesUtilChains == false
	field := "config.makeIPTablesUtilChains"
	name := cis.spelling(field, "--make-iptables-util-chains")
	problem := $"{name} is false, so kubelet does not set up its firewall rules"
}
