# METADATA
# title: The API server lacks the Node authorizer
# description: |
#   The `Node` authorizer lets a kubelet read only the secrets and volumes of its own pods. Without it kubelets need
#   wide roles, and one stolen node credential opens every secret. It may be named in `--authorization-mode` or in
#   the file of `--authorization-config`.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.7]
#   security-severity: 6.5
package rules.cis_node_authorizer

import data.lib.access
import data.lib.cis

findings contains cis.finding(
	"1.2.7", [chosen.setting],
	$"{chosen.name} lacks Node, so kubelets are not held to the objects of their own nodes",
	"Add the Node authorizer.",
) if {
	chosen := access.authorizers
	not "Node" in chosen.types
}
