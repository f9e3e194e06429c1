# METADATA
# title: The AlwaysAdmit admission plugin is on
# description: |
#   The plugin is deprecated and checks nothing. It is usually left over from a list that was meant to turn
#   admission control off.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [--enable-admission-plugins, --admission-control]
#   profile: cis
#   tags: [security, cis, cis-1.2.10]
#   security-severity: 3.1
package rules.cis_always_admit

import data.lib.access
import data.lib.cis
import data.lib.startup

findings contains cis.finding(
	"1.2.10", [[flag, i]],
	$"{flag} turns on AlwaysAdmit, which checks nothing",
	"Remove it from the list.",
) if {
	flag := access.enabling_flag
	some i, "AlwaysAdmit" in startup.value(flag)
}
