# METADATA
# title: The NodeRestriction admission plugin is off
# description: |
#   The plugin lets a kubelet change only its own node and pods. It is off by default. kubeadm turns it on, but an
#   `enable-admission-plugins` entry in `extraArgs` replaces kubeadm's list.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.14]
#   security-severity: 7.2
package rules.cis_node_restriction_admission

import data.lib.access
import data.lib.cis
import data.lib.startup

findings contains cis.finding(
	"1.2.14", [flag],
	$"{flag} lacks NodeRestriction, so a kubelet can change other nodes and their pods",
	"Add it to the list.",
) if {
	flag := access.enabling_flag
	plugins := startup.value(flag)
	not "NodeRestriction" in plugins
}
